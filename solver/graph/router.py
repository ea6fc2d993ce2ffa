"""Joins the generations, so that the route through all of them is the cheapest.

How best to build a generation depends on what follows it: the robot should end near the next
tower, and leave each tower turned the way that suits its next move. So the router works in two
passes. Backwards, from the last generation, it tabulates the *cost to go* between each generation
and the next. Forwards, it has networkx find each generation's shortest path, with that table as
the price of each way to end.

A *tail* is a list of arrangements from some generation to the last. Rounds often share a tail, or
have tails that are mirror images. So all work is done and cached in *canonical* form: the image,
under the table's symmetries, whose arrangements are lowest as numbers.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from solver.core.terminal import Progress, no_progress
from solver.graph.model import (
    INFINITE_COST,
    IntArray,
    RobotModel,
    State,
    Symmetry,
    bit_set,
    cells_in,
)
from solver.graph.orders import count_arrangements
from solver.graph.shortest_path import shortest_route
from solver.graph.transition import Transition

MAX_TURNED = 10
"""Each tower that may stand turned doubles a table. Beyond this many, the rest are kept square."""

_TRIPS_KEPT = 16_000_000  # about 300 MB
_TABLES_KEPT = 600  # of up to 0.7 MB each

_Tail = tuple[int, ...]


class Leg(NamedTuple):
    """The route through one generation, in canonical form."""

    states: tuple[State, ...]
    """The state before the first trip, and after each."""
    symmetry: Symmetry
    """What maps the real table to that form."""

    def real_states(self) -> list[State]:
        return list(map(self.symmetry.inverse.map_state, self.states))


class _CostToGo(NamedTuple):
    """The least cost of a tail, by the robot's pose and by how the towers stand as it begins."""

    poses: IntArray
    """The pose of each row, in increasing order."""
    turnable: list[int]
    """Cells whose towers will move. In column c, that on `turnable[i]` is turned if c has bit i."""
    kept_square: int
    """The cells of any other towers that will move. The table assumes that these are not turned."""
    costs: IntArray
    """Shape (poses, 2 ** len(turnable))."""
    exact: bool
    """Whether every order of moves, and every way to turn the towers, was tried."""

    def lookup(self, poses: IntArray, varied: Sequence[int] = (), turned: int = 0) -> IntArray:
        """Return a table of shape (poses, 2 ** len(varied)).

        In column c, the tower on `varied[i]` is turned if c has bit i. Of the other towers, those
        in the bit set `turned` are. For one that never moves again, it makes no difference.
        """
        bit_of = {cell: 1 << index for index, cell in enumerate(self.turnable)}
        columns = np.array([sum(bit_of.get(cell, 0) for cell in cells_in(turned))])
        allowed = np.array([True])
        for cell in varied:  # each doubles the columns: first with its tower square, then turned
            columns = np.concatenate([columns, columns + bit_of.get(cell, 0)])
            allowed = np.concatenate([allowed, allowed & (not self.kept_square >> cell & 1)])
        costs = self.costs[self.poses.searchsorted(poses)].take(columns, axis=1)
        return np.where(allowed, costs, INFINITE_COST)

    def mapped(self, symmetry: Symmetry) -> "_CostToGo":
        """Return the table for the tail's image under a symmetry."""
        poses = np.array([symmetry.poses[pose] for pose in self.poses.tolist()])
        order = poses.argsort()
        turnable = [symmetry.cells[cell] for cell in self.turnable]
        kept_square = symmetry.map_cells(self.kept_square)
        return _CostToGo(poses[order], turnable, kept_square, self.costs[order], self.exact)


class Router:
    """Finds routes for one robot. It remembers its work, so use one router for many rounds.

    A round is a list of arrangements with equally many towers, of which the first is how the towers
    stand. Its `start` is one of the robot's `starts`.
    """

    def __init__(self, robot: RobotModel) -> None:
        self._robot, self._may_turn = robot, bool(robot.turns_tower.any())
        # In both of these, the entry that was used longest ago comes first, and is dropped first.
        self._transitions: dict[_Tail, Transition] = {}
        self._tables: dict[_Tail, _CostToGo] = {}
        self._images = cache(lambda bits: [each.map_cells(bits) for each in robot.symmetries])
        self._composed = cache(self._compose)
        self._first_leg = cache(self._search_first_leg)

    def cost(
        self, arrangements: Sequence[int], start: int, progress: Progress = no_progress
    ) -> int:
        """Return what the cheapest route costs, or INFINITE_COST if there is none."""
        if len(arrangements) == 1:
            return 0
        tail, symmetry = self._canonical(arrangements)
        return int(self._cost_to_go(tail, progress).lookup(np.array([symmetry.poses[start]]))[0, 0])

    def route(self, arrangements: Sequence[int], start: int) -> list[Leg] | None:
        """Return the cheapest route, as a leg for each generation, or None if there is none."""
        if self.cost(arrangements, start) >= INFINITE_COST:
            return None
        legs = []
        # The tail, the pose and the turned towers are all as `from_real` maps them.
        tail, pose, turned, from_real = tuple(arrangements), start, 0, self._robot.symmetries[0]
        while len(tail) > 1:
            tail, symmetry = self._canonical(tail)
            pose, turned = symmetry.poses[pose], symmetry.map_cells(turned)
            from_real = self._composed(from_real, symmetry)
            states, turned = self._first_leg(tail, pose, turned)
            legs.append(Leg(states, from_real))
            tail, pose = tail[1:], states[-1].pose
        return legs

    def least_cost(self, before: int, after: int) -> int:
        """Return the least that a generation costs, however the robot and the towers stand."""
        tail, _ = self._canonical((before, after))
        return int(self._cost_to_go(tail).costs.min())

    def is_exact(self, arrangements: Sequence[int]) -> bool:
        """Tell whether `route` is proven cheapest, and its None proves that there is no route."""
        tail, _ = self._canonical(arrangements)
        return self._cost_to_go(tail).exact

    def reachable(self, arrangements: Sequence[int], start: int) -> list[list[State]]:
        """List the states of the last generation that the robot can reach, stage by stage.

        It is ignored how the towers are turned, so a state that is missing is surely out of reach.
        """
        stages = [[State(arrangements[0], start)]]
        for generation, pair in enumerate(pairwise(arrangements), 1):
            canonical, symmetry = self._canonical(pair)
            entries = [symmetry.poses[state.pose] for state in stages[-1]]
            stages = self._transition(canonical).reachable(entries)
            if generation < len(arrangements) - 1:
                stages = stages[-1:]
            stages = [list(map(symmetry.inverse.map_state, stage)) for stage in stages]
        return stages

    def count_searches(self, rounds: Iterable[Sequence[int]]) -> int:
        """Estimate how many rows the robot's `trip_costs` is given, to route all these rounds."""
        pairs = {pair for arrangements in rounds for pair in pairwise(arrangements)}
        distinct = {self._canonical(pair)[0] for pair in pairs}
        poses_a_cell = max(map(len, self._robot.grasp_poses))
        move_counts = [(before & ~after).bit_count() for before, after in distinct]
        return sum(poses_a_cell * moves * count_arrangements(moves) for moves in move_counts)

    def _search_first_leg(
        self, tail: _Tail, start: int, turned: int
    ) -> tuple[tuple[State, ...], int]:
        """Route a canonical tail's first generation. Also return the towers then left turned."""
        transition, turned_and_staying = self._transition(tail[:2]), turned & tail[1]
        varied = transition.to_fill if self._may_turn else []
        later_costs = self._after_first(tail).lookup(transition.exits, varied, turned_and_staying)
        states, newly_turned = shortest_route(transition, start, turned, later_costs)
        return states, turned_and_staying | newly_turned

    def _cost_to_go(self, tail: _Tail, progress: Progress = no_progress) -> _CostToGo:
        """Return a canonical tail's table, after making those of its own tails that are missing."""
        missing, shorter = [], tail
        while len(shorter) > 1 and shorter not in self._tables:
            missing.append(shorter)
            shorter, _ = self._canonical(shorter[1:])
        for each in reversed(missing):  # shortest first, so each finds the next one's table ready
            self._tables[each] = self._tabulate(each)
            if len(self._tables) > _TABLES_KEPT:
                del self._tables[next(iter(self._tables))]
            progress(len(each) - 1, len(tail) - 1)
        self._tables[tail] = self._tables.pop(tail)
        return self._tables[tail]

    def _after_first(self, tail: _Tail) -> _CostToGo:
        """Return the cost to go after a tail's first generation, no longer in canonical form."""
        if len(tail) == 2:
            poses = np.arange(len(self._robot.turns_tower))
            return _CostToGo(poses, [], 0, np.zeros((len(poses), 1), np.int64), exact=True)
        rest, symmetry = self._canonical(tail[1:])
        return self._cost_to_go(rest).mapped(symmetry.inverse)

    def _tabulate(self, tail: _Tail) -> _CostToGo:
        """Work out a canonical tail's table from the table of the generations after its first."""
        transition, later = self._transition(tail[:2]), self._after_first(tail)
        to_empty, to_fill = (
            (transition.to_empty, transition.to_fill) if self._may_turn else ([], [])
        )

        # Some towers stay put now but move later. How they stand changes nothing but the later
        # cost, so each way for them to stand is a separate *case* of the same transition.
        waiting = (bit_set(later.turnable) | later.kept_square) & tail[0]
        spare_bits = max(0, MAX_TURNED - len(to_empty))
        turnable = list(cells_in(waiting & ~later.kept_square))[:spare_bits]
        kept_square = waiting & ~bit_set(turnable)

        # A column's low bits are the case, and its high bits the pattern of the moving towers.
        from_exits = later.lookup(transition.exits, turnable + to_fill)
        from_exits = from_exits.reshape(-1, 2 ** len(to_fill), 2 ** len(turnable))
        costs = transition.costs_from_entries(from_exits).reshape(len(transition.entries), -1)
        exact = later.exact and transition.has_every_order and not kept_square
        return _CostToGo(transition.entries, turnable + to_empty, kept_square, costs, exact)

    def _transition(self, pair: _Tail) -> Transition:
        if (transition := self._transitions.pop(pair, None)) is None:
            transition = Transition(self._robot, *pair)
            while sum(each.trip_count for each in self._transitions.values()) > _TRIPS_KEPT:
                del self._transitions[next(iter(self._transitions))]
        self._transitions[pair] = transition
        return transition

    def _canonical(self, arrangements: Sequence[int]) -> tuple[_Tail, Symmetry]:
        """Return the canonical form, and a symmetry that gives it.

        Images are compared in order, so the first two arrangements are a canonical pair too.
        """
        images = list(zip(*map(self._images, arrangements), strict=True))
        lowest = min(images)
        return lowest, self._robot.symmetries[images.index(lowest)]

    def _compose(self, first: Symmetry, second: Symmetry) -> Symmetry:
        """Return the robot's symmetry that does what one and then another do."""
        poses = tuple(second.poses[pose] for pose in first.poses)
        return next(each for each in self._robot.symmetries if each.poses == poses)
