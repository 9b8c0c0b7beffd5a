"""What to tell a runner so that it runs a test, in each type that inherits it."""

from msgspec.structs import replace

from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.resolve.types import name_of
from cqs_lsp.resolve.units import Symbol


class Runs:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._heirs: dict[Symbol, list[Symbol]] = {}
        for file in codebase.files():
            for type_ in file.unit.deriving if file.is_test_file else ():
                if type_.definition.kind == "class" and type_.is_shared:
                    for ancestor in codebase.ancestors(type_) - {type_}:
                        self._heirs.setdefault(ancestor, []).append(type_)

    def of(self, test: Symbol) -> list[list[str]]:
        """A mixin or an abstract class is not run itself, and a runner would refuse its name."""
        codebase, owner = self._codebase, test.owner
        file = codebase.file(test.unit)
        runs, heirs = [], self._heirs.get(owner, []) if owner else []
        for type_ in [owner, *heirs] if owner and heirs else ():
            declared, lineage = codebase.declared(type_), codebase.resolver.hierarchy.lineage(type_)
            bases = [name_of(base) for base in (*lineage.ancestors, *lineage.others)]
            if type_.unit.language is test.unit.language and file.conventions.is_collected(
                declared, bases
            ):
                inherited = replace(test.definition, scope=type_.definition.body)
                runs.append(
                    [*file.conventions.test_arguments(declared._replace(definition=inherited))]
                )
        return runs or [[*file.conventions.test_arguments(file.declared(test.index))]]
