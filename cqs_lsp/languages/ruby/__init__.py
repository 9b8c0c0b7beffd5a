"""Ruby."""

import posixpath
from os.path import commonprefix
from pathlib import Path

from cqs_lsp.languages.language import Language, Project
from cqs_lsp.languages.ruby.macros import RubyLowering
from cqs_lsp.text.paths import basename, parent

_LOAD_FOLDERS = ("/lib", "/spec", "/test")


class Ruby(Language):
    name = "ruby"
    lowering = RubyLowering
    prelude = Path(__file__).with_name("prelude.rb")
    class_scope = "nested"
    extensions = "project"
    open_types = True
    identifier = r"[^\W\d]\w*[?!]?"
    sigils = b"@$:"
    name_literal = rb"""(?:["'](?:\w+::)*(?=NAME["'])|(?<![\w:]):)(NAME)(?![\w?!])"""
    shorthand_mark = ":"
    named_arguments = True
    inherits_constructors = True
    assignments_yield = True
    reads_by_calling = True
    root_type = "Object"
    class_type = "Module"
    tuple_type = "Array"
    comment_marks = (b"#",)
    annotation_marks = (b"sig ",)

    def resolve_module(self, specifier: str, importer: str, project: Project) -> str | None:
        """`require`: the nearest file under a root, or under a folder that is usually loaded."""
        tail = f"/{specifier.removeprefix('./').removesuffix('.rb')}.rb"
        found = [
            path
            for path in project.files_named(basename(tail))
            if path.endswith(tail)
            and ((home := path.removesuffix(tail)).endswith(_LOAD_FOLDERS) or home in project.roots)
        ]
        return max(sorted(found), key=lambda p: len(commonprefix([p, importer])), default=None)

    def submodule(self, module: str, name: str, project: Project) -> str | None:
        """`require_relative`."""
        path = posixpath.normpath(f"{parent(module)}/{name.removesuffix('.rb')}.rb")
        return path if project.has_file(path) else None


RUBY = Ruby()
