"""Splits the client's stream into message bodies. Light enough to use before pygls has loaded."""

from collections.abc import Iterator
from typing import BinaryIO

MAX_MESSAGE_BYTES = 1 << 28
_MAX_HEADER_BYTES = 1 << 16


def bodies(stream: BinaryIO) -> Iterator[bytes]:
    """Ends with the stream. A body past the limit is skipped, and stands as an empty one."""
    length = None
    while header := stream.readline(_MAX_HEADER_BYTES):
        name, _, value = header.partition(b":")
        if name.lower().endswith(b"content-length") and value.strip()[:18].isdigit():
            length = int(value.strip()[:18])
        elif not header.strip() and length is not None:
            if length <= MAX_MESSAGE_BYTES:
                yield stream.read(length)
            else:
                while length > 0 and (skipped := stream.read(min(length, 1 << 20))):
                    length -= len(skipped)
                yield b""
            length = None
