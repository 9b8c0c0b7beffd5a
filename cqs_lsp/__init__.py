"""cqs-lsp: navigation, search, impact and dead code for a whole repository."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cqs_lsp.api.facade import Item, Repository, UserError

__all__ = ["Item", "Repository", "UserError"]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    """The facade loads on first use, because every worker and CLI call imports this package."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from cqs_lsp.api import facade

    return getattr(facade, name)
