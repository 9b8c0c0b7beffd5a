"""What users store: project notes and session context. Unlike the cache, none may be lost."""
