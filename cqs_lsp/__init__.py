"""cqs-lsp: navigation, search, impact and dead code for a whole repository."""
