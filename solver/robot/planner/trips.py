"""The robot as the graph layer's mover: its stances are the lattice's poses."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from solver.graph import INFINITE_COST, Flags, Numbers, State, Symmetry
from solver.robot.planner.dijkstra import Dijkstra
from solver.robot.planner.lattice import Lattice
from solver.robot.steps import GRAB, RELEASE, Step


class Trips:
    """Prices trips by searching the lattice, and spells them out as steps."""

    def __init__(self, lattice: Lattice) -> None:
        self.lattice, self.turned = lattice, lattice.turned
        self.starts: Sequence[int] = lattice.starts
        self.mirrors = lattice.symmetries()
        self.symmetries: Sequence[Symmetry] = list(self.mirrors)
        self.docks: Sequence[Sequence[int]] = lattice.docks
        self._search = {loaded: Dijkstra(lattice, loaded=loaded) for loaded in (False, True)}
        self._trip = cache(self._find_trip)

    def hardest_first(self, some_places: Iterable[int]) -> list[int]:
        """The middle of the table first, as outer towers shut it in."""
        table = self.lattice.table

        def from_middle(cell: int) -> int:
            row, col = divmod(cell, table.cols)
            return (2 * row + 1 - table.rows) ** 2 + (2 * col + 1 - table.cols) ** 2

        return sorted(some_places, key=from_middle)

    def costs(
        self, standing: Flags, stances: Numbers, others: Numbers, asked: Flags, *, loaded: bool
    ) -> Numbers:
        ticks = self._search[loaded].times(standing, stances, others, asked)
        ticks += self.lattice.ticks(RELEASE if loaded else GRAB)
        return np.minimum(ticks, INFINITE_COST, out=ticks)

    def spell(self, states: Sequence[State], *, mirrored: bool = False) -> tuple[Step, ...]:
        return tuple(step for pair in pairwise(states) for step in self._trip(*pair, mirrored))

    def _find_trip(self, origin: State, goal: State, mirrored: bool) -> tuple[Step, ...]:
        if mirrored:
            return tuple(step.mirrored() for step in self._trip(origin, goal, False))
        loaded = goal.standing > origin.standing
        steps = self._search[loaded].steps(origin, goal.stance)
        assert steps is not None
        return *steps, RELEASE if loaded else GRAB
