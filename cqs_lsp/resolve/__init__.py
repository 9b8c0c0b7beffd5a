"""From a use to its definition: scopes, imports, members and light type inference.

Terms:

- A *unit* is one file's facts, and a *symbol* is one definition in a unit.
- A *group* is the symbols that are one thing to a programmer: a variable's assignments, a
  prototype and its body, the parts of a partial class.
- A *hit* is a symbol as one lookup found it, with the receiver and type arguments of that lookup.
- A *binding* is what a use means: hits, or else something outside or unknown.
- A type's *lineage* is itself and its ancestors, in the order that members are looked up.

Everything is derived on demand and memoised. Cycles are expected. The only I/O is the workspace's.
"""
