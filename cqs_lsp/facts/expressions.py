"""Uses and expressions, stored as flat integers so that loading a file decodes nothing.

An `Expr` is 0 when nothing is known, the offset of a row in `Facts.uses` when positive, and minus
the offset of `[operator, count, *operands]` in `Facts.expressions` when negative. Type annotations
and values are both expressions: each evaluates to the type of a value.
"""

from typing import Final

type Expr = int

# Columns of a use.
USE_FORM: Final = 0
USE_NAME: Final = 1  # index into `Facts.names`
USE_AT: Final = 2
USE_SCOPE: Final = 3
USE_RECEIVER: Final = 4
USE_CALL: Final = 5  # the CALL whose callee it is
USE_TRAITS: Final = 6  # its name spaces and the roles below
USE_WIDTH: Final = 7

# Forms of a use.
NAME: Final = 1  # looked up through the scopes
MEMBER: Final = 2  # looked up in the receiver
KEYWORD: Final = 3  # a parameter of the receiver, which is a CALL
MODULE: Final = 4  # a module specifier; with a receiver, one of that module's submodules
INJECTED: Final = 5  # a parameter that a PROVIDER of its name fills

# Roles of a use.
IMPLICIT: Final = 1 << 4  # not spelled in the source, such as the `__iter__` of a loop
WRITE: Final = 1 << 5
IMPORT: Final = 1 << 6  # part of an import or export
CONSTRUCT: Final = 1 << 7  # names a type but means the constructor that the call picks
SHORTHAND: Final = 1 << 8  # one word that is both a key and a value, as in `{x}`
ON_CONSTANT: Final = 1 << 9  # a method whose receiver is a constant
KEY: Final = 1 << 10  # a member of a record's literal, but a plain name in a collection's
INACTIVE_USE: Final = 1 << 11  # in a branch of conditional compilation that is off by default
QUALIFIER: Final = 1 << 12  # before a dot, where a value yields to its type of the same name
ABBREVIATED: Final = 1 << 13  # may leave out `Language.omitted_suffix`
DOCUMENTED: Final = 1 << 14  # in a doc comment: it is renamed, but not listed as a reference
ARITY_SHIFT: Final = 24  # the bits from here count the type arguments that follow the name

# Operators, with their operands.
CALL: Final = 1  # callee, *arguments
NAMED: Final = 2  # name, value: an argument passed by name
SPREAD: Final = 3  # value: any number of arguments
APPLY: Final = 4  # generic function or class, *type arguments
INSTANCE: Final = 5  # what names a type, *type arguments, of which the last may be NAMED
META: Final = 6  # type: that type itself as a value
BUILTIN: Final = 7  # name, *type arguments: an instance of a prelude or outside type
UNION: Final = 8  # *options
FIRST: Final = 9  # *options: the first that is known
TUPLE: Final = 10  # *items
ITEM: Final = 11  # tuple, index, what to take when it is no tuple
SIGNATURE: Final = 12  # result, *parameter types
DEFINED: Final = 13  # definition: its value
SELF: Final = 14  # type or extension definition: the instance that its methods run on
SUPER: Final = 15  # instance: the same, less its own type's members
NAMESPACE: Final = 16  # dotted name
NOTHING: Final = 17  # null, which has no members
EXPECTED: Final = 18  # call, index, maybe what is expected of the call: the parameter's type
PARAMETER: Final = 19  # callable, index: that parameter's type
RESULT: Final = 20  # callable: its return type
MATCHED: Final = 21  # part, shape, value: the part, with the type arguments of the value's shape
WHOLE: Final = 22  # instance: itself, or its enum if it is a variant with fields
POINTEE: Final = 23  # value: its `Language.pointee_member`, or else itself
NARROW: Final = 24  # value, whether the test holds, the type that it is tested for
UNWRAP: Final = 25  # value, a prelude type's name, whether others stay: its first type argument
SELECT: Final = 26  # value, whether the test holds, a member's name, its literal value or 0
EXTENDING: Final = 27  # function type, the type that is `this` in such a function
EXTENDED: Final = 28  # function type, and perhaps what to take if it has none: that `this`
ALSO: Final = 29  # value, a type that a test has shown it to have as well
COMMON: Final = 30  # *options: their nearest common type
DEREFERENCE: Final = 31  # pointer, the method to call on any other value, whether that repeats
NULLABLE: Final = 32  # type: itself, or in `Language.nullable_type` if it is a struct or an enum
NON_NULL: Final = 33  # value: itself, or what it holds if it is a `Language.nullable_type`
