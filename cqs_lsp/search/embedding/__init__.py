"""Gets the model, runs it, and keeps a vector for each card.

Nothing here fails a search: without a model there is a reason to show, and search is lexical.
"""
