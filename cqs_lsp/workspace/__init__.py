"""The files of the open folders as they are now: walking, buffers, freshness and the index.

A `Workspace` belongs to one thread. Between two calls of `refresh`, `open`, `edit` or `close`,
it is a consistent snapshot; `revision` names it.
"""
