"""Makes sheets."""

from cqs_lsp.graph.codebase import Codebase
from cqs_lsp.graph.dependencies import Dependencies
from cqs_lsp.graph.draft import Draft
from cqs_lsp.graph.hooks import Hooks
from cqs_lsp.graph.identities import Identities
from cqs_lsp.graph.links import Links
from cqs_lsp.graph.offers import Offers, specifiers_in, surroundings
from cqs_lsp.graph.registries import Registries
from cqs_lsp.graph.sheets import Sheet
from cqs_lsp.resolve.asked import Asked
from cqs_lsp.resolve.resolver import Resolver
from cqs_lsp.workspace.workspace import Workspace


class Drawer:
    """For one revision. Its resolver is its own, so that questions neither disturb it nor pay for
    what it has loaded."""

    def __init__(self, workspace: Workspace) -> None:
        self._resolver = Resolver(workspace, is_frugal=True)
        self._workspace = workspace
        self._codebase = codebase = Codebase(self._resolver, lambda: None)
        self._identities = Identities()
        self._links, self._hooks = Links(codebase), Hooks(codebase)
        self._registries = Registries(codebase)
        self._offers = Offers(codebase, self._identities, self._registries)

    def sheet(self, path: str) -> Sheet:
        resolver, workspace = self._resolver, self._workspace
        digest, unit = workspace.files[path].digest, resolver.unit(path)
        if unit is None:
            return Sheet(digest, offers=self._offers.offered(path, None))
        self._codebase.find_all_mixing()
        asked: set[Asked] = set()
        with resolver.noting(unit, asked.add):
            draft = Draft(self._codebase, self._identities, self._codebase.file(unit))
            drawing = Dependencies(draft, self._links, self._hooks, self._registries).draw()
            offers = self._offers.offered(path, unit)
        if path in workspace.index.outdated:  # its text is newer than its facts
            digest = ""
        specifiers = specifiers_in(unit)
        around = surroundings(unit.language, path, specifiers, workspace.project)
        return Sheet(digest, specifiers, around, self._offers.asked(unit, asked), offers, drawing)
