"""Ranked search, grep and outlines over every text file.

A file is cut into *blocks*: definitions, sections, and the text between them. Blocks of many
files make an immutable *segment*, which holds their terms. A *catalog* keeps a workspace's
segments current, and a *corpus* joins segments for one query. A block's *card* is the text that
stands for it in the embedding model; vectors are cached by card.

Nothing here loads FAISS or ONNX Runtime before a vector is needed.
"""
