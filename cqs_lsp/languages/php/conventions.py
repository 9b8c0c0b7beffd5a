"""PHP's tests (PHPUnit, Pest), entry points and public API."""

import re
from collections.abc import Sequence

from cqs_lsp.facts.records import EXPORTED
from cqs_lsp.languages.conventions import Conventions, Declared
from cqs_lsp.languages.language import Project, nearest

_APPLICATION = re.compile(r'"type"\s*:\s*"project"')
_PACKAGE_NAME = re.compile(r'"name"\s*:\s*"[^"/]+/')
# Eloquent finds scopes and accessors by these names.
_BY_PATTERN = re.compile(r"scope[A-Z]\w*|[gs]et\w+Attribute")
_TRAIT_HOOKS = ("boot", "initialize", "setUp", "tearDown")


class PhpConventions(Conventions):
    runner = "phpunit"
    test_files = re.compile(r"(?:^|/)(?:[Tt]ests?|spec|testdata)/|(?:^|/)\w+Cest\.php$")
    test_separator = "|"
    set_up_names = frozenset({"setUp", "tearDown", "setUpBeforeClass", "tearDownAfterClass"})
    set_up_decorators = frozenset({"Before", "After", "BeforeClass", "AfterClass"})
    framework_files = re.compile(
        r"(?:^|/)(?:[Mm]igrations|seeders|database/factories|Controllers?|DependencyInjection"
        r"|app/(?:Console|Policies|Providers|Listeners|Livewire|View))/"
    )
    special_methods = re.compile(r"__\w+")
    inert_decorators = frozenset(
        {"Override", "Attribute", "Deprecated", "ReturnTypeWillChange", "AllowDynamicProperties"}
        | {"NoDiscard", "Pure"}
    )
    inert_bases = frozenset(
        {"Exception", "RuntimeException", "LogicException", "InvalidArgumentException"}
        | {"UnexpectedValueException", "Error", "Throwable", "stdClass"}
    )
    inspectors = frozenset({"expectException", "assertInstanceOf", "is_a", "is_subclass_of"})
    reflection = re.compile(
        rb"->[{$]|::\$\w+\(|::\{|\bnew \$|\b(?:call_user_func\w*|method_exists|property_exists"
        rb"|get_class_methods|get_object_vars|constant|Reflection[A-Z]\w+)\("
    )
    comments_and_strings = re.compile(
        rb"(?P<comment>//.*|#(?!\[).*|/\*(?s:.*?)\*/)"
        rb"""|"(?s:\\.|[^"\\])*"|'(?s:\\.|[^'\\])*'"""
    )

    def is_test(self, declared: Declared) -> bool:
        definition = declared.definition
        if super().is_test(declared):
            return True
        is_public_method = definition.kind == "method" and bool(definition.flags & EXPORTED)
        is_in_suite = self.is_test_file(declared.path) or declared.path.endswith("Test.php")
        return is_public_method and declared.name.startswith("test") and is_in_suite

    def test_arguments(self, test: Declared) -> Sequence[str]:
        return ["--filter", re.sub(r"[^\w: ]", ".", "::".join(test.qualified))]

    def is_special(self, declared: Declared) -> bool:
        owner, name = declared.owner, declared.name
        if owner is None:
            return False
        if owner.definition.kind == "trait" and name in [h + owner.name for h in _TRAIT_HOOKS]:
            return True
        is_derived = bool(owner.bases) or owner.definition.kind == "trait"
        return super().is_special(declared) or (is_derived and bool(_BY_PATTERN.fullmatch(name)))

    def is_library(self, path: str, project: Project) -> bool | None:
        """Composer's default type is `library`, but only a named package can be published."""
        manifest = nearest("composer.json", path, project)
        text = manifest and project.read(manifest)
        return bool(_PACKAGE_NAME.search(text) and not _APPLICATION.search(text)) if text else None


CONVENTIONS = PhpConventions()
