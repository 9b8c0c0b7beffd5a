"""Which language a file is in. A language's code loads when its first file is met."""

from functools import cache
from importlib import import_module
from typing import NamedTuple

from cqs_lsp.languages.language import Language


class Entry(NamedTuple):
    name: str
    family: str  # languages of one family see each other's definitions
    home: str  # "package:attribute" under this package
    extensions: tuple[str, ...]


ENTRIES = (
    Entry("python", "python", "python:PYTHON", ("py", "pyi", "pyw")),
    Entry("javascript", "ecmascript", "ecmascript:JAVASCRIPT", ("js", "jsx", "mjs", "cjs")),
    Entry("typescript", "ecmascript", "ecmascript:TYPESCRIPT", ("ts", "mts", "cts")),
    Entry("tsx", "ecmascript", "ecmascript:TSX", ("tsx",)),
    Entry("go", "go", "go:GO", ("go",)),
    Entry("rust", "rust", "rust:RUST", ("rs",)),
    Entry("java", "jvm", "java:JAVA", ("java",)),
    Entry("kotlin", "jvm", "kotlin:KOTLIN", ("kt", "kts")),
    Entry("csharp", "csharp", "csharp:CSHARP", ("cs",)),
    Entry("c", "c", "c:C", ("c",)),
    Entry("cpp", "c", "c:CPP", (
        "cc", "cpp", "cxx", "c++", "h", "hh", "hpp", "hxx", "inl", "ipp", "tcc", "tpp",
    )),
    Entry("php", "php", "php:PHP", ("php",)),
    Entry("ruby", "ruby", "ruby:RUBY", ("rb", "rake", "gemspec", "ru")),
)  # fmt: skip
_BY_EXTENSION = {extension: entry for entry in ENTRIES for extension in entry.extensions}
_BY_NAME = {entry.name: entry for entry in ENTRIES}
_EDITOR_IDS = {"typescriptreact": "tsx", "javascriptreact": "javascript", "cs": "csharp"}


def entry_for_path(path: str) -> Entry | None:
    """A minified bundle is only text: its names mean nothing, and it is slow to index."""
    return None if path.endswith(".min.js") else _BY_EXTENSION.get(path.rpartition(".")[2])


def entry_for_editor_id(language_id: str) -> Entry | None:
    return _BY_NAME.get(_EDITOR_IDS.get(language_id, language_id))


@cache
def load(name: str) -> Language:
    package, attribute = _BY_NAME[name].home.split(":")
    language: Language = getattr(import_module(f"{__package__}.{package}"), attribute)
    return language
