"""Lowers what pytest passes by name, and finds the files that may supply it."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from cqs_lsp.facts import expressions as x
from cqs_lsp.facts.records import ANY, HIDDEN, OPTIONAL, PROVIDER, RECEIVER, VARIADIC, Definition
from cqs_lsp.languages.language import Project
from cqs_lsp.languages.python import modules
from cqs_lsp.languages.python.statements import StatementLowering

_PLUGINS = re.compile(r"^pytest_plugins\b[^=\n]*=\s*(\[[^\]]*|\([^)]*|.*)", re.MULTILINE)
_DOTTED = re.compile(r"""["']([\w.]+)["']""")
_PARAMETRIZED = re.compile(rb"""parametrize\(\s*(\[[^\]]*|\([^)]*|"[^"]*|'[^']*)""")
_RENAMED = re.compile(rb"""fixture\([^)]*?\bname=["'](\w+)""")


class FixtureLowering(StatementLowering):
    def inject(self, function: Definition, decorators: Sequence[Node]) -> None:
        """In a test's or a fixture's own scope."""
        given: list[bytes] = []
        for decorator in decorators:
            start, end = decorator.start_byte, decorator.end_byte
            names = _PARAMETRIZED.search(self.source, start, end)
            if names and self.source.find(b"indirect=", start, end) < 0:
                given += re.findall(rb"\w+", names[1])
            elif function.flags & PROVIDER and (name := _RENAMED.search(self.source, start, end)):
                self._alias(function, name)
        for index in function.parameters:
            parameter = self.definitions[index]
            is_filled = parameter.flags & (RECEIVER | OPTIONAL | VARIADIC)
            if not is_filled and parameter.name.encode() not in given:
                parameter.value = self.use_at(x.INJECTED, parameter.name, parameter.at)

    def _alias(self, fixture: Definition, name: re.Match[bytes]) -> None:
        if (alias := name[1].decode()) != fixture.name:
            inner, self.scope = self.scope, fixture.scope
            value = self.use_at(x.NAME, fixture.name, fixture.end, 0, ANY | x.IMPLICIT | x.IMPORT)
            at, end = name.span(1)
            self.define_at(alias, "import", at, at, end, value=value, flags=HIDDEN)
            self.scope = inner


def provider_files(path: str, project: Project) -> list[str]:
    """Each `conftest.py` above a file, then the modules that these list in `pytest_plugins`."""
    conftests = [f"{folder}/conftest.py" for folder in project.folders_above(path)]
    files = list(filter(project.has_file, conftests))
    for conftest in list(files):
        files += _plugins(conftest, project)
    return [file for file in dict.fromkeys(files) if file != path]


def _plugins(conftest: str, project: Project) -> list[str]:
    def find() -> list[str]:
        listed = _PLUGINS.search(project.read(conftest) or "")
        names = _DOTTED.findall(listed[1]) if listed else []
        found = (modules.dotted(name, conftest, project) for name in names)
        return [path for path in found if path and project.has_file(path)]

    return project.remember(("pytest plugins", conftest), find)
