"""The quickest way from one pose to another, among standing towers.

Dijkstra's algorithm on the lattice. A trapezoid takes less time whole than in two parts, so a
quickest path alternates between runs and turns, and no other need be tried.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from heapq import heappop, heappush
from typing import TYPE_CHECKING

from solver.graph import Trips, places
from solver.robot.lattice import TICKS_PER_SECOND, Lattice
from solver.robot.network import Network, Standing
from solver.robot.steps import GRAB, RELEASE, Step

if TYPE_CHECKING:
    from solver.robot.compiled import CompiledNetwork


class Motion:
    """Prices the graph layer's trips, and spells them out as steps."""

    def __init__(self, lattice: Lattice, *, compiled: bool = False) -> None:
        self.lattice = lattice
        self._tables = None
        if compiled and len(lattice.table.cells) < 64:
            from solver.robot.compiled import MoveTable

            self._tables = {loaded: MoveTable(moves) for loaded, moves in lattice.moves.items()}
        self.symmetries = lattice.symmetries
        self.grab_ticks, self.release_ticks = (
            round(lattice.profile.seconds(step) * TICKS_PER_SECOND) for step in (GRAB, RELEASE)
        )
        self._least_ticks = cache(self._at_full_speed)
        self._starts = sorted({each.stance[lattice.start] for each in self.symmetries})

    def resting_stances(self, arrangement: int) -> list[int]:
        return self._starts + self._docks(arrangement)

    def hardest_first(self, some_places: Iterable[int]) -> list[int]:
        """The middle of the table first, as outer towers shut it in."""
        table = self.lattice.table
        width, height = table.centre(table.cells[-1])

        def from_middle(cell: int) -> int:
            x, y = table.centre(cell)
            return (2 * x - width) ** 2 + (2 * y - height) ** 2

        return sorted(some_places, key=from_middle)

    def fetches(self, arrangements: Sequence[int], leaving: int, arriving: int) -> Iterator[Trips]:
        # A move undone sweeps the same cells in the same time, so search from the tower outward.
        standing = Standing(arrangements)
        origins = dict.fromkeys(self.resting_stances(arrangements[0]), 1)
        for cell in places(arriving):
            for dock in self.lattice.docks[cell]:
                origins[dock] = origins.get(dock, 0) | standing.where(cell)
        network = self._network(standing, {*origins}, loaded=False)
        for cell in places(leaving):
            for dock in self.lattice.docks[cell]:
                for origin, ticks, where in network.spread(dock, standing.where(cell), origins):
                    yield Trips(cell, origin, dock, ticks + self.grab_ticks, where)

    def carries(self, arrangements: Sequence[int], leaving: int, arriving: int) -> Iterator[Trips]:
        standing = Standing(arrangements)
        cell_at = {dock: cell for cell in places(arriving) for dock in self.lattice.docks[cell]}
        goals = {dock: standing.clear(1 << cell) for dock, cell in cell_at.items()}
        network = self._network(standing, {*goals, *self._docks(leaving)}, loaded=True)
        for cell in places(leaving):
            for dock in self.lattice.docks[cell]:
                for goal, ticks, where in network.spread(dock, standing.clear(1 << cell), goals):
                    yield Trips(cell_at[goal], dock, goal, ticks + self.release_ticks, where)

    def quickest(
        self, standing: int, origin: int, goals: Collection[int], *, loaded: bool
    ) -> tuple[int, tuple[Step, ...]] | None:
        """The nearest of the goals and the steps to it, or None if all are shut off."""
        moves = self.lattice.moves[loaded]
        best = {origin: 0}
        came: dict[int, tuple[int, Step]] = {}
        heap = [(0, 0, origin)]
        least = self._least_ticks(*goals) if len(goals) == 1 else [0] * len(moves)
        while heap:
            _, now, pose = heappop(heap)
            if pose in goals:
                steps, at = [], pose
                while at != origin:
                    at, step = came[at]
                    steps.append(step)
                return pose, tuple(reversed(steps))
            if now > best[pose]:
                continue
            runs, turns = moves[pose]
            fans = runs + turns if pose == origin else runs if came[pose][1].deg else turns
            for fan in fans:
                for to, ticks, sweep, step in fan:
                    if sweep & standing:
                        break
                    if to not in best or now + ticks < best[to]:
                        best[to], came[to] = now + ticks, (pose, step)
                        heappush(heap, (now + ticks + least[to], now + ticks, to))
        return None

    def _at_full_speed(self, goal: int) -> list[int]:
        """A bound for A*: the time from each pose to the goal, if nothing slowed the robot."""
        goal_x, goal_y, _ = self.lattice.poses[goal]
        pace = TICKS_PER_SECOND / self.lattice.profile.drive.speed_mm_s
        return [int((abs(x - goal_x) + abs(y - goal_y)) * pace) for x, y, _ in self.lattice.poses]

    def _network(
        self, standing: Standing, ends: set[int], *, loaded: bool
    ) -> "Network | CompiledNetwork":
        if self._tables:
            return self._tables[loaded].among(standing.arrangements)
        return Network(self.lattice.moves[loaded], standing, ends)

    def _docks(self, cells: int) -> list[int]:
        return [dock for cell in places(cells) for dock in self.lattice.docks[cell]]
