"""Source to facts, by tree-sitter: a pure function of content and language."""
