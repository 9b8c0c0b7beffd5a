"""cqs-lsp: navigation, search, impact and dead code for a whole repository."""

__version__ = "0.1.0"
