"""Which nodes need no use to be alive."""

import re
from fnmatch import translate
from typing import Literal

from cqs_lsp.facts.records import ANONYMOUS, ASSIGNED, DECLARATION, OVERRIDE, TYPE_KINDS
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.hooks import Hooks
from cqs_lsp.graph.nodes import DATA_KINDS, RUNNING_KINDS, FileNodes
from cqs_lsp.graph.public import PublicApi
from cqs_lsp.languages.conventions import Declared
from cqs_lsp.resolve.units import Symbol

Standing = Literal[
    "root",  # alive, and so are its holders
    "held",  # alive whenever its holder is
    "judged",  # alive only if live code uses it
]
KEEP_COMMENT = re.compile(rb"cqs: ?keep\b")
_NEVER_JUDGED = frozenset({"constructor", "extension", "variant"})
_LEADING = (b"#", b"//", b"/*", b"*", b"@", b"[")


class Roots:
    def __init__(
        self, codebase: Codebase, hooks: Hooks, api: PublicApi, judges_public: bool
    ) -> None:
        self._codebase = codebase
        self._hooks = hooks
        self._api = api
        self.judges_public = judges_public
        patterns = codebase.workspace.settings.entry_points
        self._entry_points = [_Pattern(pattern) for pattern in patterns]

    def standing(self, file: FileNodes, index: int) -> Standing:
        """By what is cheap to see; `is_kept` has the rest."""
        if index in file.tests:
            return "root"
        unit, conventions, declared = file.unit, file.conventions, file.declared(index)
        definition = declared.definition
        kind, scope = definition.kind, unit.scopes[definition.scope]
        if conventions.is_entry(declared):
            return "root"
        if kind in _NEVER_JUDGED or definition.flags & (ANONYMOUS | ASSIGNED):
            return "held"
        parent = unit.definitions[file.parents[index]]
        if kind in DATA_KINDS and (parent.kind in RUNNING_KINDS or definition.name == "_"):
            return "held"
        visibility = conventions.visibility(declared)
        if scope.kind == "class":
            is_in_literal = scope.owner not in file.parents or parent.kind in DATA_KINDS
            is_data = kind in DATA_KINDS and visibility != "private" and kind != "constant"
            # A test's stand-in for an object has whatever methods the tested code may call.
            is_double = file.is_test_file and conventions.is_duck_typed and visibility == "public"
            if is_in_literal or is_data or is_double or conventions.is_special(declared):
                return "held"
        elif kind in TYPE_KINDS and definition.bases and parent.kind in RUNNING_KINDS:
            return "held"  # making it may be the whole point
        if visibility == "public":
            if file.is_found_by_path or (
                not self.judges_public and self.is_api(unit.symbol(index))
            ):
                return "held"
        if definition.flags & DECLARATION and unit.path.endswith(
            unit.language.declaration_suffixes
        ):
            return "held"
        if definition.decorators and self._hooks.registrars(unit.symbol(index)):
            return "held"
        return "judged"

    def is_api(self, symbol: Symbol) -> bool:
        """A library's object may be handed out though its type cannot be named."""
        file = self._codebase.file(symbol.unit)
        if symbol.owner is not None and symbol.definition.kind not in TYPE_KINDS:
            is_visible = file.conventions.visibility(file.declared(symbol.index)) == "public"
            if is_visible and file.conventions.is_duck_typed and self._api.is_library(file):
                return True
        return self._api.is_public(symbol)

    def late_standing(self, symbol: Symbol) -> Standing:
        """Of a judged node that no use has reached."""
        codebase, definition = self._codebase, symbol.definition
        file = codebase.file(symbol.unit)
        declared = file.declared(symbol.index)
        if any(pattern.matches(declared) for pattern in self._entry_points):
            return "root"
        if self._has_keep_comment(symbol):
            return "root"
        if definition.kind in TYPE_KINDS and self._inherits_tests(symbol):
            return "root"
        if file.is_test_file and file.conventions.is_set_up(declared):
            return "held"
        if symbol.owner is not None and self._hooks.is_hook(symbol) == "surely":
            return "held"
        if definition.flags & OVERRIDE and not codebase.resolver.overrides.overridden(symbol):
            return "held"
        owner = symbol.owner
        if (
            owner is not None
            and definition.flags & DECLARATION
            and owner.definition.kind == "interface"
        ):
            # A lambda may implement it, and a marker method is there to be implemented.
            language = symbol.unit.language
            if language.structural_interfaces or len(list(codebase.members(owner))) == 1:
                return "held"
        return "judged"

    def _inherits_tests(self, type_: Symbol) -> bool:
        codebase = self._codebase
        ancestors = codebase.ancestors(type_) if codebase.file(type_.unit).is_test_file else ()
        return any(codebase.is_test(m) for a in ancestors for m in codebase.members(a))

    def _has_keep_comment(self, symbol: Symbol) -> bool:
        """Its own, or that of a definition around it."""
        file, index = self._codebase.file(symbol.unit), symbol.index
        source = self._codebase.source(symbol.unit)
        if b"cqs:" not in source:
            return False
        while index:
            definition = file.unit.definitions[index]
            start = source.rfind(b"\n", 0, definition.start) + 1
            while start and source[
                (above := source.rfind(b"\n", 0, start - 1) + 1) : start
            ].lstrip().startswith(_LEADING):
                start = above
            end = source.find(b"\n", max(definition.at, definition.header_end))
            if KEEP_COMMENT.search(source, start, len(source) if end < 0 else end):
                return True
            index = file.parents[index]
        return False


class _Pattern:
    """`path`, `name` or `path:name`, where `*` matches anything."""

    def __init__(self, pattern: str) -> None:
        path, _, name = pattern.replace("::", ".").rpartition(":")
        self._both = _glob(path, "/"), _glob(name, ".")
        self._either = None if path else (_glob(name, "/"), _glob(name, "."))

    def matches(self, declared: Declared) -> bool:
        spelled = declared.path, ".".join(declared.qualified)
        found = (
            glob.match(one) for glob, one in zip(self._either or self._both, spelled, strict=True)
        )
        return any(found) if self._either else all(found)


def _glob(pattern: str, separator: str) -> re.Pattern[str]:
    """It may match any run of whole segments."""
    bare = pattern.removeprefix("./").replace("**/", "").strip("/")
    around = (f"{a}{bare}{b}" for a in ("", f"*{separator}") for b in ("", f"{separator}*"))
    return re.compile("|".join(map(translate, around)))
