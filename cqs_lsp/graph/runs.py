"""What to tell a runner so that it runs a test, in each type that inherits it."""

from msgspec.structs import replace

from cqs_lsp.facts.records import TYPE_KINDS
from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.routes import Network
from cqs_lsp.resolve.types import name_of
from cqs_lsp.resolve.units import Symbol


def runs_of(codebase: Codebase, network: Network, test: Symbol) -> list[list[str]]:
    """A mixin or an abstract class is not run itself, and a runner would refuse its name."""
    graph, owner, file = network.graph, test.owner, codebase.file(test.unit)
    is_class = owner and owner.name and owner.definition.kind in TYPE_KINDS
    heirs = network.heirs(graph.vertex(owner)) if owner and is_class else []
    runs, types = [], [graph.symbol(heir, codebase.resolver) for heir in heirs]
    for type_ in [owner, *types] if owner and types else ():
        declared, lineage = codebase.declared(type_), codebase.resolver.hierarchy.lineage(type_)
        bases = [name_of(base) for base in (*lineage.ancestors, *lineage.others)]
        is_collected = file.conventions.is_collected
        if type_.unit.language is test.unit.language and is_collected(declared, bases):
            inherited = replace(test.definition, scope=type_.definition.body)
            runs.append([*file.conventions.test_arguments(declared._replace(definition=inherited))])
    return runs or [[*file.conventions.test_arguments(file.declared(test.index))]]
