"""Decoding, line starts, column units and path identity: the only place that knows them.

Every other layer sees *source*: UTF-8 bytes with no BOM and `\\n` line ends, and byte offsets
into it. Lines and columns in source are those of the file as an editor shows it.
"""
