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
    from solver.plugins.lagoon.survey import Lagoon as Lagoon
    from solver.plugins.lagoon.survey import dig_lagoon as dig_lagoon
    from solver.plugins.sandpile.api import Sandpile as Sandpile
    from solver.plugins.sandpile.api import is_recurrent as is_recurrent
    from solver.plugins.sandpile.api import sandpile_identity as sandpile_identity
    from solver.plugins.sandpile.api import sandpile_order as sandpile_order
    from solver.plugins.sandpile.api import sandpile_pile as sandpile_pile
    from solver.plugins.sandpile.api import sandpile_steps as sandpile_steps
    from solver.plugins.sandpile.api import sandpile_sum as sandpile_sum
    from solver.plugins.sandpile.api import stabilise as stabilise

_EXPORTS = {
    "solver.core.errors": ["InputError", "InputWarning", "SolverError"],
    "solver.core.plugin": ["Answer", "Fit", "Option", "Outcome", "Plugin", "Request"],
    "solver.core.source": ["Source"],
    "solver.plugins.lagoon.survey": ["Lagoon", "dig_lagoon"],
    "solver.plugins.sandpile.api": [
        "Sandpile",
        "is_recurrent",
        "sandpile_identity",
        "sandpile_order",
        "sandpile_pile",
        "sandpile_steps",
        "sandpile_sum",
        "stabilise",
    ],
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
