"""Ruby's tests (Minitest, Test::Unit, RSpec), entry points and public API."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from cqs_lsp.facts.records import EXPORTED, STATIC
from cqs_lsp.languages.conventions import Conventions, Declared, Visibility
from cqs_lsp.languages.language import Project


class RubyConventions(Conventions):
    runner = "bundle exec"
    test_files = re.compile(
        r"(?:^|/)(?:tests?|spec|features|testdata)/|(?:^|/)test_[^/]*\.rb$|_(?:test|spec)\.rb$"
    )
    set_up_names = frozenset({"setup", "teardown", "before_setup", "after_teardown"})
    framework_files = re.compile(
        r"(?:^|/)(?:app/(?:controllers|mailers|channels|jobs|policies|serializers)|db|config"
        r"|generators)/|\.(?:rake|gemspec|ru)$"
    )
    special_methods = re.compile(
        r"\W+@?|initialize(?:_copy|_dup|_clone)?|method_missing|respond_to_missing\?|coerce|hash"
        r"|to_(?:s|str|a|ary|h|hash|i|int|f|sym|proc|io|path|json|param)|as_json|inspect|eql\?"
        r"|pretty_print|each|succ|call|deconstruct(?:_keys)?|marshal_(?:dump|load)|_dump|_load"
        r"|encode_with|init_with|inherited|included|extended|prepended|append_features"
        r"|const_(?:missing|added)|(?:singleton_)?method_added|ClassMethods"
    )
    protocol_names = frozenset({"perform", "validate_each", "message", "read", "write", "close"})
    subtype_registry = re.compile(
        rb"\bdef (?:self\.)?(?:inherited|included)\b|\b(?:subclasses|descendants)\b"
    )
    inert_bases = frozenset(
        {"StandardError", "RuntimeError", "ArgumentError", "TypeError", "Exception", "IOError"}
        | {"Struct", "Data", "Comparable", "Singleton", "Object"}
    )
    is_duck_typed = True
    inspectors = frozenset({"is_a?", "kind_of?", "instance_of?"})
    reflection_words = frozenset(
        {"send", "public_send", "__send__", "method", "const_get", "constantize", "respond_to?"}
        | {"instance_variable_get", "safe_constantize", "try"}
    )
    reflection = re.compile(
        rb"\b(?:(?:public_)?send|__send__|const_get|respond_to\?|instance_variable_get)[( ]"
        rb"|\b(?:method|try)\(|constantize\b"
    )
    comments_and_strings = re.compile(
        rb"(?P<comment>#(?!\{).*|(?ms:^=begin\b.*?^=end))"
        rb"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    )

    def is_test(self, declared: Declared) -> bool:
        is_named = declared.definition.kind == "method" and declared.name.startswith("test_")
        is_method = is_named and not declared.definition.flags & STATIC
        return self.is_test_file(declared.path) and (is_method or super().is_test(declared))

    def test_arguments(self, test: Declared) -> Sequence[str]:
        """RSpec runs an example by its line. Minitest has no such way, so it runs the file."""
        if not test.path.endswith("_spec.rb"):
            return ["ruby", "-Ilib", "-Itest", "-e", "ARGV.dup.each { load _1 }", test.path]
        starts = memoryview(test.facts.line_starts).cast("i")
        return ["rspec", f"{test.path}:{bisect_right(starts, test.definition.start)}"]

    def visibility(self, declared: Declared) -> Visibility:
        """A module's private methods are there for whoever includes it."""
        owner, definition = declared.owner, declared.definition
        is_mixed_in = owner and owner.definition.kind == "trait" and definition.kind == "method"
        return "public" if definition.flags & EXPORTED or is_mixed_in else "private"

    def is_library(self, path: str, project: Project) -> bool | None:
        for folder in project.folders_above(path):
            if any(file.endswith(".gemspec") for file in project.files_in(folder)):
                return True
            if project.has_file(f"{folder}/config.ru"):
                return False
        return None


CONVENTIONS = RubyConventions()
