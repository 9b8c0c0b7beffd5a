"""Names the extractor, so that cached facts never outlive the code that made them."""

import os
from functools import cache
from importlib.util import find_spec

from xxhash import xxh3_64

_SHAPING_PACKAGES = ("text", "facts", "languages", "extract")
_GRAMMAR_PACKAGES = ("tree_sitter", "tree_sitter_language_pack", "tree_sitter_c_sharp")


@cache
def code_version(*packages: str) -> str:
    digest = xxh3_64()
    home = os.path.dirname(os.path.dirname(__file__))
    for package in packages:
        for folder, subfolders, names in os.walk(os.path.join(home, package)):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            for name in sorted(names):
                with open(os.path.join(folder, name), "rb") as file:
                    digest.update(file.read())
    return digest.hexdigest()


@cache
def extractor_version() -> str:
    digest = xxh3_64(code_version(*_SHAPING_PACKAGES).encode())
    # An installer's folder names carry the versions; importlib.metadata costs 30 ms to say so.
    specs = filter(None, map(find_spec, _GRAMMAR_PACKAGES))
    for site in sorted({os.path.dirname(os.path.dirname(spec.origin or "")) for spec in specs}):
        digest.update(repr(sorted(n for n in os.listdir(site) if "tree_sitter" in n)).encode())
    return digest.hexdigest()
