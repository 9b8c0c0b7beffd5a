"""Limits on how much code an answer holds."""

import math
import re

# Words, short runs of digits or punctuation, and line breaks with their indentation.
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,8}|[A-Z]{1,4}|\d{1,3}|\n\s*|[!-/:-@\[-`{-~]{1,2}|\S")


def estimate_tokens(text: str) -> int:
    """Each language model counts in its own way, so this is an estimate."""
    return len(_TOKEN.findall(text))


class Budget:
    def __init__(self, max_bytes: int | None, max_tokens: int | None) -> None:
        self._bytes: float = max_bytes or math.inf
        self._tokens: float = max_tokens or math.inf

    def take(self, text: str) -> bool:
        """Spends the text's size, if that much is left."""
        size = len(text.encode())
        if size > self._bytes:
            return False
        tokens = 0 if self._tokens == math.inf else estimate_tokens(text)
        if tokens > self._tokens:
            return False
        self._bytes -= size
        self._tokens -= tokens
        return True
