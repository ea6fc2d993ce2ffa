"""The cheapest order of moves through a series of arrangements, on networkx.

Pieces stand on numbered places, and an arrangement is the bit set of the occupied ones. A mover
carries one piece at a time, and what a trip costs depends on where the other pieces stand.
"""

from solver.graph.change import Change, Mover, State, Trip
from solver.graph.router import Frontier, Leg, Router
from solver.graph.symmetry import Symmetry, places

__all__ = ["Change", "Frontier", "Leg", "Mover", "Router", "State", "Symmetry", "Trip", "places"]
