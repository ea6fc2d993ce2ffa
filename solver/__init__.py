"""Exact solvers for grid puzzles.

The names here are the whole public API. Each is loaded on first use, so importing is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from solver.core.errors import InputError as InputError
    from solver.core.errors import InputWarning as InputWarning
    from solver.core.errors import SolverError as SolverError
    from solver.core.plugin import Answer as Answer
    from solver.core.plugin import Fit as Fit
    from solver.core.plugin import Option as Option
    from solver.core.plugin import Outcome as Outcome
    from solver.core.plugin import Plugin as Plugin
    from solver.core.plugin import Request as Request
    from solver.core.source import Source as Source

_EXPORTS = {
    "solver.core.errors": ["InputError", "InputWarning", "SolverError"],
    "solver.core.plugin": ["Answer", "Fit", "Option", "Outcome", "Plugin", "Request"],
    "solver.core.source": ["Source"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = sorted(_HOMES)

if not TYPE_CHECKING:  # hidden, so that a type checker still catches a misspelt name

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'solver' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
