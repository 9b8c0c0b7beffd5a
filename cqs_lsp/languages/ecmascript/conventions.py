"""Tests (Jest, Vitest, Mocha, node:test), entry points and public API."""

import re
from collections.abc import Sequence

from cqs_lsp.facts.records import DECLARATION, EXPORTED, PRIVATE
from cqs_lsp.languages.conventions import TEST_FOLDERS, Conventions, Declared, Visibility
from cqs_lsp.languages.ecmascript import modules, packages
from cqs_lsp.languages.ecmascript.base import RENAMED_EXPORT
from cqs_lsp.languages.language import Project, folders_holding, nearest
from cqs_lsp.text.paths import parent

_SUFFIX = r"\.[cm]?[jt]sx?$"
_FOUND_BY_PATH = (
    r"(?:pages|routes|server/(?:api|middleware|plugins)|migrations|\.storybook|__mocks__)/",
    r"(?:^api|netlify/(?:edge-)?functions|^composables)/",
    r"app/(?:.*/)?(?:page|layout|route|loading|error|global-error|not-found|template|default"
    rf"|sitemap|robots|manifest|icon|\w+-image|root|entry\.\w+|_layout){_SUFFIX}",
    rf"(?:middleware|proxy|instrumentation|hooks\.(?:server|client)|gatsby-\w+){_SUFFIX}",
    rf"(?:\+[\w.]+|[^/]*\.(?:config|conf|stories|d)|\.\w+rc|[Gg](?:ulp|runt)file){_SUFFIX}",
)
_CALLED_BY_HOSTS = frozenset({"activate", "deactivate", "handler"})


class EcmaScriptConventions(Conventions):
    runner = "npm test --"
    test_files = re.compile(
        rf"{TEST_FOLDERS}|(?:^|/)(?:__mocks__|__fixtures__|e2e|cypress)/"
        rf"|(?:(?:^|[./_-])(?:test|spec|test-d)|\.(?:cy|bench)|(?:^|/)setupTests){_SUFFIX}"
    )
    framework_files = re.compile("|".join(f"(?:^|/){path}" for path in _FOUND_BY_PATH))
    special_methods = re.compile(
        r"<.*>|toString|toJSON|valueOf|then|next|return|throw|handleEvent"
        r"|(?:connected|disconnected|adopted|attributeChanged)Callback|observedAttributes"
        r"|render|component(?:Did|Will)\w+|shouldComponentUpdate|getDerivedStateFrom\w+"
        r"|getSnapshotBeforeUpdate|displayName|defaultProps|propTypes|contextTypes?"
        r"|ng(?:On|After|Do)[A-Z]\w+|on(?:Module|Application)[A-Z]\w+"
        r"|_(?:read|write|writev|transform|flush|final|destroy|construct)"
    )
    inert_bases = frozenset({"Error", "TypeError", "RangeError", "Number", "EventEmitter"})
    is_duck_typed = True
    reflection = re.compile(rb"""[\w$)\]]\[(?:`|["']\w+["']\s*\+|[\w$.]+\s*\+\s*["']|\w+\]\()""")

    def test_arguments(self, test: Declared) -> Sequence[str]:
        """Every runner takes files, but each has its own option for titles."""
        return [test.path]

    def is_entry(self, declared: Declared) -> bool:
        definition = declared.definition
        is_export = definition.scope == 0 and definition.flags & EXPORTED
        is_in_namespace = declared.facts.scopes[definition.scope].kind == "namespace"
        if is_in_namespace and definition.flags & DECLARATION and definition.kind == "interface":
            return True  # it adds to a global or to a library's type
        return bool(is_export) and declared.name in _CALLED_BY_HOSTS

    def visibility(self, declared: Declared) -> Visibility:
        flags = declared.definition.flags
        if declared.owner is not None:
            return "private" if flags & PRIVATE else "public"
        is_global = declared.facts.scopes[declared.definition.scope].namespace == ""
        is_exported = flags & (EXPORTED | RENAMED_EXPORT)
        return "public" if is_exported else "internal" if is_global else "private"

    def is_library(self, path: str, project: Project) -> bool | None:
        manifest = nearest("package.json", path, project)
        return manifest is not None and packages.is_published(parent(manifest), project)

    def is_public_module(self, path: str) -> bool:
        """A package's API is what its entry points export."""
        return False

    def api_files(self, project: Project) -> Sequence[str]:
        folders = dict.fromkeys([*project.roots, *folders_holding("package.json", project)])
        return [
            file
            for folder in folders
            if not packages.is_internal(folder, project)
            for target in packages.public_targets(folder, project)
            for file in modules.built_from(folder, target, project)
        ]


CONVENTIONS = EcmaScriptConventions()
