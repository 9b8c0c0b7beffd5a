"""One file's part of the project's graph, and what that part depends on.

A vertex is a 64-bit number that any file can work out by itself: a node's *identity*, or a
*junction*. A junction stands for, say, "an instance of this type" or "any member of this name".
Users draw edges into it and definers out of it, so neither sheet needs to know of the other.
"""

from functools import lru_cache
from typing import Any, Literal, get_args

from msgspec import Struct, msgpack
from xxhash import xxh3_64_intdigest

from cqs_lsp.graph.links import LinkKind

KINDS: tuple[LinkKind, ...] = get_args(LinkKind)

Mark = Literal[
    "test",
    "product function",
    "made unseen",  # a file, or the instances of a type that an import or a framework may make
    "needs",  # a member, and the instances that have it
    "heir",  # a type, and a class of tests that derives from it
    "registry",  # a variable, and the junction of what it holds
    "fills",  # a function, and a registry that it adds to
    "entry",  # a table, a function in it, and the junction that tests reach by spelling its key
]


class Pattern(Struct, frozen=True, array_like=True):
    """A name that code computes."""

    family: str
    is_in_test: bool
    prefix: str
    suffix: str


class Drawing(Struct, frozen=True, array_like=True, gc=False):
    """Arrays of int32, but for the two of uint64. All but `nodes` count in `vertices`."""

    nodes: bytes = b""  # indexes of definitions, in order
    vertices: bytes = b""  # uint64: those nodes, then all else
    edges: bytes = b""  # tail, head
    kinds: bytes = b""  # a byte for each edge; see KINDS
    marks: dict[Mark, bytes] = {}
    words: bytes = b""  # uint64; see `affinity`
    patterns: list[Pattern] = []


class Sheet(Struct, array_like=True, gc=False):
    """It holds until its file, its surroundings or an offer that it asked for changes."""

    digest: str = ""
    specifiers: list[str] = []  # of the modules that it names
    surroundings: int = 0  # a hash of what the layout of the project says about the file
    asks: bytes = b""  # uint32: a key for each thing that was looked up
    offers: bytes = b""  # uint64: the key of each thing that others can find here, then its hash
    drawing: Drawing = Drawing()


def hashed(*parts: Any) -> int:
    return xxh3_64_intdigest(msgpack.encode(parts))


@lru_cache(1 << 16)
def of_word(word: str) -> int:
    """Also of a path, which may not be valid Unicode."""
    return xxh3_64_intdigest(word.encode(errors="surrogatepass"))


@lru_cache
def _of_role(*role: str | bool) -> int:
    return hashed(*role)


def junction(role: str, vertex: int) -> int:
    return _of_role(role) ^ vertex


def named_junction(role: str, family: str, is_for_tests: bool, name: str) -> int:
    """Tests have their own, since a name alone never leads from the product into them."""
    return _of_role(role, family, is_for_tests) ^ of_word(name)


def pattern_junction(pattern: Pattern) -> int:
    return hashed(pattern)
