"""PHP."""

from pathlib import Path

from cqs_lsp.languages.language import Language
from cqs_lsp.languages.php.declarations import PhpLowering


class Php(Language):
    name = "php"
    lowering = PhpLowering
    prelude = Path(__file__).with_name("prelude.php")
    standard_modules = frozenset({""})  # the global namespace
    class_scope = "hidden"
    sigils = b"$"
    named_arguments = True
    inherits_annotations = True
    inherits_constructors = True
    tuple_type = "list"
    call_method = "__invoke"
    annotation_marks = (b"#[",)


PHP = Php()
