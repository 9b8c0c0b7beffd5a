"""What runs what: call hierarchy, impact and dead code, for every language alike.

Terms:

- A *node* is a definition that code can depend on: a function, a type, a shared variable, or a
  file, which stands for its top-level code. Lambdas and locals belong to the node around them.
- A *link* is what one use may run or read, with a kind and a certainty.
- A *hook* is a member that the language or outside code calls on any instance that it is given.
- A node's *holder* is what it cannot outlive: its type, or else the node around it.
- A *sheet* is one file's part of the whole project's graph. The *atlas* holds them all.

Only sheets are stored. All else is derived from one resolver, and dropped with it.
"""
