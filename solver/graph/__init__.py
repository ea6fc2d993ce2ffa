"""The cheapest order of moves through a series of arrangements.

Pieces stand on numbered places, and an arrangement is the bit set of the occupied ones. A mover
carries one piece at a time, and what a trip costs depends on where the other pieces stand.
"""

from solver.graph.beam import Beam
from solver.graph.mover import INFINITE_COST, Flags, Mover, Numbers, State, occupancy
from solver.graph.router import Leg, Router
from solver.graph.score_bound import BudgetedProblem, ScoreBound
from solver.graph.symmetry import Symmetry, places
from solver.graph.trip_costs import TripCostCache

__all__ = [
    "INFINITE_COST",
    "Beam",
    "BudgetedProblem",
    "Flags",
    "Leg",
    "Mover",
    "Numbers",
    "Router",
    "ScoreBound",
    "State",
    "Symmetry",
    "TripCostCache",
    "occupancy",
    "places",
]
