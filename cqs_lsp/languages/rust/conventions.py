"""Rust's tests (`cargo test`), entry points and public API."""

import re
from collections.abc import Sequence

from cqs_lsp.facts.records import ENTRY, EXPORTED
from cqs_lsp.languages.conventions import Conventions, Declared, Visibility
from cqs_lsp.languages.language import Project, nearest
from cqs_lsp.languages.rust import cargo, modules
from cqs_lsp.languages.rust.declarations import EXCUSED, TEMPLATE
from cqs_lsp.languages.rust.imports import RESTRICTED
from cqs_lsp.text.paths import basename

_MODULE_PATH = re.compile(r"(?:^|.*/)src/(?!bin/)(.*?)(?:/mod)?\.rs")


class RustConventions(Conventions):
    runner = "cargo test"
    test_files = re.compile(r"(?:^|/)(?:tests|benches|testdata|test_data)/|(?:^|/|_)tests?\.rs$")
    # Sources that a test hands to the compiler.
    framework_files = re.compile(r"(?:^|/)(?:ui|compile[-_]fail|fixtures|test_?data)/")
    inert_decorators = frozenset(
        {"allow", "warn", "deny", "forbid", "expect", "cfg", "cfg_attr", "doc", "inline", "cold"}
        | {"must_use", "deprecated", "repr", "non_exhaustive", "track_caller", "target_feature"}
        | {"derive", "Clone", "Copy", "Debug", "Default", "Eq", "PartialEq", "Ord", "PartialOrd"}
        | {"Hash", "default", "skip", "instrument", "async_trait"}
    )
    inert_bases = frozenset(
        {"Clone", "Debug", "Display", "Default", "Drop", "Error", "From", "TryFrom", "FromStr"}
        | {"Eq", "PartialEq", "Ord", "PartialOrd", "Hash", "Iterator", "IntoIterator", "Deref"}
        | {"DerefMut", "AsRef", "Send", "Sync"}
    )
    marks_overrides = True
    comments_and_strings = re.compile(
        rb"""(?P<comment>//.*|/\*(?s:.*?)\*/)|\bb?r(#*)"(?s:.*?)"\2|"(?s:\\.|[^"\\])*"|'\\?.'"""
    )

    def test_arguments(self, test: Declared) -> Sequence[str]:
        found = _MODULE_PATH.fullmatch(test.path)
        around = found[1].split("/") if found and found[1] not in ("lib", "main") else []
        return ["--workspace", "--", "::".join([*around, *test.qualified])]

    def is_entry(self, declared: Declared) -> bool:
        """What a macro declares cannot be deleted where it seems to stand."""
        definition = declared.definition
        is_exported_macro = definition.kind == "macro" and definition.flags & EXPORTED
        around = (definition, *declared.around(), declared.facts.definitions[0])
        is_excused = definition.name.startswith("_") or any(d.flags & EXCUSED for d in around)
        return bool(definition.flags & (ENTRY | TEMPLATE) or is_exported_macro or is_excused)

    def is_special(self, declared: Declared) -> bool:
        """A derived trait may read any field."""
        owner = declared.owner
        is_field = declared.definition.kind == "field" and owner is not None
        return is_field and not self.inert_decorators.issuperset(owner.decorators if owner else ())

    def visibility(self, declared: Declared) -> Visibility:
        flags = declared.definition.flags
        return "public" if flags & EXPORTED else "internal" if flags & RESTRICTED else "private"

    def is_public_module(self, path: str) -> bool:
        return False  # only the chain of `pub mod` and `pub use` from the root says

    def is_library(self, path: str, project: Project) -> bool | None:
        root, manifest = modules.ancestry(path, project)[-1], nearest(cargo.MANIFEST, path, project)
        if manifest is None:
            return basename(root) == "lib.rs"
        package = cargo.package(manifest, project)
        return package.is_published and root == package.library

    def api_files(self, project: Project) -> Sequence[str]:
        declared = [cargo.package(m, project).library for m in project.files_named(cargo.MANIFEST)]
        roots = dict.fromkeys([*declared, *project.files_named("lib.rs")])
        return [root for root in roots if project.has_file(root) and self.is_library(root, project)]


CONVENTIONS = RustConventions()
