"""One folder a language: a `Language` record, a lowering of its syntax to facts, and a prelude.

A language never resolves a name. It describes, and the one resolver does the rest.
"""
