"""Plain records of one file: scopes, definitions, uses and the expressions that give them types.

Facts depend on a file's content and language alone. They never point into another file.
"""
