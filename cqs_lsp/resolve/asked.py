"""What the resolver reports of each lookup that can cross files; see `Resolver.note`."""

from typing import Final

from cqs_lsp.resolve.units import Symbol

type Asked = str | Symbol | tuple[Symbol | str, str]
"""A name anywhere, a definition and its lineage, or a name in a type or in a module's path."""

BY_ROLE: Final = "<role>"  # a type's constructors, or all that an interface requires
WHOLE_FILE: Final = "<file>"  # which files make up a module, and what they include or re-export
