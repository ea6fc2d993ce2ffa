"""Exact solvers for grid puzzles.

The names here are the whole public API. Each is loaded on first use, so importing is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from solver.constraints.counters import require_count as require_count
    from solver.constraints.enumeration import Solutions as Solutions
    from solver.constraints.enumeration import find_solutions as find_solutions
    from solver.constraints.formula import Formula as Formula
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
    from solver.plugins.life.board import Board as Board
    from solver.plugins.life.census.conflict import Conflict as Conflict
    from solver.plugins.life.census.search import Pin as Pin
    from solver.plugins.life.census.search import Search as Search
    from solver.plugins.life.census.taking import Census as Census
    from solver.plugins.life.census.taking import enumerate_boards as enumerate_boards
    from solver.plugins.life.check import BoardCheck as BoardCheck
    from solver.plugins.life.check import check_board as check_board
    from solver.plugins.life.competition.draw import TooFewBoardsError as TooFewBoardsError
    from solver.plugins.life.competition.draw import draw_boards as draw_boards
    from solver.plugins.life.competition.draw_files import Draw as Draw
    from solver.plugins.life.rounds.export import export_plans as export_plans
    from solver.plugins.life.rounds.files import read_plan as read_plan
    from solver.plugins.life.rounds.files import read_profile as read_profile
    from solver.plugins.life.rounds.plan import NoPlanError as NoPlanError
    from solver.plugins.life.rounds.plan import Plan as Plan
    from solver.plugins.life.rounds.planning import plan_round as plan_round
    from solver.plugins.life.rounds.planning import plan_rounds as plan_rounds
    from solver.plugins.life.rounds.replay import Replay as Replay
    from solver.plugins.life.rounds.replay import replay_plan as replay_plan
    from solver.plugins.life.rule import Rule as Rule
    from solver.plugins.life.scoring import Score as Score
    from solver.plugins.life.scoring import score_round as score_round
    from solver.plugins.sandpile.api import Sandpile as Sandpile
    from solver.plugins.sandpile.api import is_recurrent as is_recurrent
    from solver.plugins.sandpile.api import sandpile_identity as sandpile_identity
    from solver.plugins.sandpile.api import sandpile_order as sandpile_order
    from solver.plugins.sandpile.api import sandpile_pile as sandpile_pile
    from solver.plugins.sandpile.api import sandpile_steps as sandpile_steps
    from solver.plugins.sandpile.api import sandpile_sum as sandpile_sum
    from solver.plugins.sandpile.api import stabilise as stabilise
    from solver.robot.profile import Profile as Profile
    from solver.robot.steps import Step as Step

_EXPORTS = {
    "solver.constraints.counters": ["require_count"],
    "solver.constraints.enumeration": ["Solutions", "find_solutions"],
    "solver.constraints.formula": ["Formula"],
    "solver.plugins.life.board": ["Board"],
    "solver.plugins.life.census.conflict": ["Conflict"],
    "solver.plugins.life.census.search": ["Pin", "Search"],
    "solver.plugins.life.census.taking": ["Census", "enumerate_boards"],
    "solver.plugins.life.check": ["BoardCheck", "check_board"],
    "solver.plugins.life.competition.draw": ["TooFewBoardsError", "draw_boards"],
    "solver.plugins.life.competition.draw_files": ["Draw"],
    "solver.plugins.life.rule": ["Rule"],
    "solver.plugins.life.scoring": ["Score", "score_round"],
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
    "solver.plugins.life.rounds.export": ["export_plans"],
    "solver.plugins.life.rounds.files": ["read_plan", "read_profile"],
    "solver.plugins.life.rounds.plan": ["NoPlanError", "Plan"],
    "solver.plugins.life.rounds.planning": ["plan_round", "plan_rounds"],
    "solver.plugins.life.rounds.replay": ["Replay", "replay_plan"],
    "solver.robot.profile": ["Profile"],
    "solver.robot.steps": ["Step"],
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
