"""The weighted graph of all the ways to build one generation from the one before.

A node is a `State`, and an edge is a trip, weighted by its cost. Every path lifts and sets down
each moving tower once, so the graph falls into *stages*: the states after no trip, after one, and
so on. The trips from one stage to the next are a *layer*. Both are kept as arrays, since seven
moves make about a million trips. The poses of the first stage are the *entries*, and those of the
last the *exits*.

Which towers stand turned is no part of a state. It decides which trips are allowed, but not what
they cost, so those who search the graph keep track of it beside the state.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.core import machine_code
from solver.graph.model import (
    INFINITE_COST,
    BoolArray,
    IntArray,
    RobotModel,
    State,
    cells_in,
    occupancy,
)
from solver.graph.orders import EVERY_ORDER_UP_TO, arrangements_by_stage


@dataclass(frozen=True)
class Stage:
    """The states that can be reached in a given number of trips, numbered from 0."""

    arrangements: list[int]
    arrangement_of: IntArray
    """Shape (states,): the index of each state's arrangement. It never decreases."""
    poses: IntArray
    """Shape (states,): each state's pose. It increases among the states of one arrangement."""

    def __len__(self) -> int:
        return len(self.poses)

    def state(self, number: int) -> State:
        return State(self.arrangements[self.arrangement_of[number]], int(self.poses[number]))


@dataclass(frozen=True)
class Layer:
    """The trips from one stage to the next, sorted by origin. Each array has shape (trips,)."""

    lifts: bool
    """Whether these trips end by lifting a tower. Otherwise they end by setting one down."""
    origins: NDArray[np.int32]
    """The number of the state that each trip leaves, in the stage before."""
    goals: NDArray[np.int32]
    """The number of the state that it reaches, in the stage after."""
    costs: IntArray
    turned: NDArray[np.int8]
    """1 where the tower that is lifted or set down is a turned one."""
    bits: NDArray[np.int8]
    """Which bit stands for that tower in a turn pattern; see `Transition.costs_from_entries`."""


class _Trips(NamedTuple):
    """Possible trips within one stage's arrangements. Each array has shape (trips,)."""

    arrangement_of: IntArray
    from_poses: IntArray
    to_poses: IntArray
    costs: IntArray


class Transition:
    """The graph from one arrangement to another with equally many towers."""

    def __init__(self, robot: RobotModel, before: int, after: int) -> None:
        self.robot, self._moving = robot, before ^ after
        self.to_empty = list(cells_in(before & ~after))
        self.to_fill = list(cells_in(after & ~before))
        self.has_every_order = len(self.to_empty) <= EVERY_ORDER_UP_TO
        self.may_turn = bool(robot.turns_tower.any())
        self._cell_count, self._pose_count = len(robot.grasp_poses), len(robot.turns_tower)
        self.cell_of = np.full(self._pose_count, -1)
        """Shape (poses,): the cell that each pose grasps, or -1."""
        for cell, poses in enumerate(robot.grasp_poses):
            self.cell_of[list(poses)] = cell

        # This graph also stands for its mirror images, so it needs the images of the starts.
        starts = {each.poses[start] for each in robot.symmetries for start in robot.starts}
        self.entries = np.union1d(self._grasp_poses(list(cells_in(before))), sorted(starts))
        """The poses in which the robot may begin: a start, or where it last set a tower down."""
        self.stages = [Stage([before], np.zeros_like(self.entries), self.entries)]
        self.layers: list[Layer] = []
        if self.to_empty:
            easiest_first = robot.hardest_first(self.to_empty)[::-1]
            by_stage = arrangements_by_stage(
                before, easiest_first, robot.hardest_first(self.to_fill)
            )
            empty = self._price_trips(by_stage[:-1:2], loaded=False)  # none leaves the last
            loaded = self._price_trips(by_stage[1::2], loaded=True)
            for move in range(len(self.to_empty)):
                self._add_stage(by_stage[2 * move + 1], empty[move])
                self._add_stage(by_stage[2 * move + 2], loaded[move])
        self.exits = self.stages[-1].poses
        """The poses in which the robot may end."""
        self.trip_count = sum(len(layer.costs) for layer in self.layers)

    def costs_from_entries(self, from_exits: IntArray) -> IntArray:
        """Given what remains to pay from each exit, return the least to pay from each entry.

        Both tables have shape (poses, patterns, cases). A *pattern* tells which of the moving
        towers stand turned. It has a bit for each one that is on the table, lowest cell first: at
        the entries for `to_empty`, and at the exits for `to_fill`. If no tower can be turned,
        there is just one pattern. The cases are independent problems that are solved side by side.
        """
        relax = machine_code.load(_relax_layer, _RELAX_SIGNATURE)
        later, ways = from_exits, 2 if self.may_turn else 1
        for stage, layer in zip(self.stages[-2::-1], self.layers[::-1], strict=True):
            _, later_patterns, cases = later.shape
            patterns = later_patterns * ways if layer.lifts else later_patterns // ways
            least = np.full((len(stage), patterns, cases), INFINITE_COST)
            relax(
                *(layer.origins, layer.goals, layer.turned, layer.bits, layer.costs, later, least),
                *(len(layer.costs), layer.lifts, patterns, later_patterns, cases),
            )
            later = least
        return later

    def lower_bounds(self, from_exits: IntArray, usable: BoolArray) -> list[IntArray]:
        """Bound what remains to pay from every state, as an array for each stage.

        `from_exits` has shape (exits,). Trips end only at the poses that are `usable`, which has
        shape (poses,). Apart from that, it is ignored how the towers are turned.
        """
        bounds = [from_exits]
        for index, layer in reversed(list(enumerate(self.layers))):
            later = np.where(usable[self.stages[index + 1].poses], bounds[0], INFINITE_COST)
            least = np.full(len(self.stages[index]), INFINITE_COST)
            np.minimum.at(least, layer.origins, layer.costs + later[layer.goals])
            bounds.insert(0, least)
        return bounds

    @cached_property
    def bounds_to_any_exit(self) -> list[IntArray]:
        """The `lower_bounds` of this generation alone, which hold whatever comes after it."""
        return self.lower_bounds(np.zeros_like(self.exits), np.ones(self._pose_count, np.bool_))

    def trips_from(self, stage: int, number: int) -> tuple[NDArray[np.int32], IntArray, IntArray]:
        """Return the trips from a state: the numbers of their goals, those poses, and the costs."""
        layer, first_trips = self.layers[stage], self._first_trips[stage]
        trips = slice(first_trips[number], first_trips[number + 1])
        goals = layer.goals[trips]
        return goals, self.stages[stage + 1].poses[goals], layer.costs[trips]

    @cached_property
    def _first_trips(self) -> list[IntArray]:
        """For each layer, where the trips from each state begin, and lastly where they all end."""
        return [
            layer.origins.searchsorted(np.arange(len(stage) + 1))
            for stage, layer in zip(self.stages, self.layers, strict=False)
        ]

    def reachable(self, entries: Sequence[int]) -> list[list[State]]:
        """List each stage's states that these entries lead to, however the towers are turned."""
        numbers = [self.entries.searchsorted(entries)]
        for layer in self.layers:
            numbers.append(np.unique(layer.goals[np.isin(layer.origins, numbers[-1])]))
        return [
            list(map(stage.state, found.tolist()))
            for stage, found in zip(self.stages, numbers, strict=True)
        ]

    def _grasp_poses(self, cells: Sequence[int]) -> IntArray:
        return np.array([pose for cell in cells for pose in self.robot.grasp_poses[cell]], np.int64)

    def _price_trips(self, by_stage: list[list[int]], *, loaded: bool) -> list[_Trips]:
        """Price the trips of all the loaded stages, or all the empty ones, in a single batch.

        Every trip has one end at a cell to empty. All are searched from that end, even those that
        are driven towards it, so that as many arrangements as possible share each search.
        """
        occupied = occupancy([each for stage in by_stage for each in stage], self._cell_count)
        sources = self._grasp_poses(self.to_empty)
        # `is_source` has shape (arrangements, sources), and `wanted` (arrangements, far ends).
        if loaded:  # from a cell that is already empty, to one that is still to be filled
            is_source = ~occupied[:, self.cell_of[sources]]
            far_ends = self._grasp_poses(self.to_fill)
            wanted = ~occupied[:, self.cell_of[far_ends]]
        else:  # to a tower that is still to be lifted, from a filled cell or, at first, an entry
            is_source = occupied[:, self.cell_of[sources]]
            far_ends = np.union1d(self._grasp_poses(self.to_fill), self.entries)
            far_cells = self.cell_of[far_ends]
            wanted = occupied[:, far_cells] & np.isin(far_cells, self.to_fill)
            wanted[0] = np.isin(far_ends, self.entries)

        # The batch has a row for each source and arrangement, grouped by source.
        source_of, arrangement_of = np.nonzero(is_source.T)
        row_poses = sources[source_of]
        costs = self.robot.trip_costs(
            occupied[arrangement_of], row_poses, far_ends, wanted[arrangement_of], loaded=loaded
        )

        # Deal the possible trips out to their stages. `first` is a stage's first arrangement.
        trips, first = [], 0
        for stage in by_stage:
            in_stage = (first <= arrangement_of) & (arrangement_of < first + len(stage))
            found, columns = np.nonzero(costs[in_stage] < INFINITE_COST)
            rows = np.flatnonzero(in_stage)[found]
            near, far = row_poses[rows], far_ends[columns]
            ends = (near, far) if loaded else (far, near)
            trips.append(_Trips(arrangement_of[rows] - first, *ends, costs[rows, columns]))
            first += len(stage)
        return trips

    def _add_stage(self, arrangements: list[int], trips: _Trips) -> None:
        """Add the layer of trips that leave the last stage, and the stage that they reach."""
        stage, lifts = self.stages[-1], len(self.layers) % 2 == 0
        cells = self.cell_of[trips.to_poses]
        origins = self._state_numbers(stage, trips.arrangement_of, trips.from_poses)
        next_arrangement = self._successors(stage, arrangements)[trips.arrangement_of, cells]

        # Drop the trips whose origin is never reached, and those of an order that is not tried.
        kept = np.flatnonzero((origins >= 0) & (next_arrangement >= 0))
        kept = kept[origins[kept].argsort(kind="stable")]

        # The new stage has each different state that these trips reach.
        keys = self._state_keys(next_arrangement[kept], trips.to_poses[kept])
        reached, goals = np.unique(keys, return_inverse=True)
        self.stages.append(Stage(arrangements, *np.divmod(reached, self._pose_count)))

        # A tower's bit in a pattern is the number of moving towers that stand on lower cells.
        in_pattern = self._moving if self.may_turn else 0
        towers = occupancy([each & in_pattern for each in stage.arrangements], self._cell_count)
        on_lower_cells = towers.cumsum(axis=1) - towers
        self.layers.append(
            Layer(
                lifts=lifts,
                origins=origins[kept].astype(np.int32),
                goals=goals.astype(np.int32),
                costs=trips.costs[kept],
                turned=self.robot.turns_tower[trips.to_poses[kept]].astype(np.int8),
                bits=on_lower_cells[trips.arrangement_of[kept], cells[kept]].astype(np.int8),
            )
        )

    def _state_keys(self, arrangement_of: IntArray, poses: IntArray) -> IntArray:
        """Pack each state into one number, which sorts as a stage does and `divmod` unpacks."""
        return arrangement_of * self._pose_count + poses

    def _state_numbers(self, stage: Stage, arrangement_of: IntArray, poses: IntArray) -> IntArray:
        """Look up many states in a stage by binary search; -1 stands for one that it lacks."""
        keys = self._state_keys(arrangement_of, poses)
        known = self._state_keys(stage.arrangement_of, stage.poses)
        numbers = known.searchsorted(keys)
        return np.where(np.append(known, -1)[numbers] == keys, numbers, -1)

    def _successors(self, stage: Stage, following: list[int]) -> IntArray:
        """Tabulate what each of a stage's arrangements becomes if one cell is emptied or filled.

        The result has shape (arrangements, cells), and holds indices into `following`, or -1.
        """
        index_of = {arrangement: index for index, arrangement in enumerate(following)}
        table = np.full((len(stage.arrangements), self._cell_count), -1)
        for cell in cells_in(self._moving):
            table[:, cell] = [index_of.get(each ^ 1 << cell, -1) for each in stage.arrangements]
        return table


_RELAX_SIGNATURE = ("int32*",) * 2 + ("int8*",) * 2 + ("int64*",) * 3 + ("int64",) * 5


def _relax_layer(
    origins: Any,
    goals: Any,
    turned: Any,
    bits: Any,
    costs: Any,
    later: Any,
    least: Any,
    trip_count: int,
    lifts: int,
    patterns: int,
    later_patterns: int,
    cases: int,
) -> None:
    """Take Bellman's step back over one layer. This is compiled, so the arrays come flattened.

    For every trip, every case, and every pattern that allows the trip:

        least[origin, pattern, case] = min(itself, cost + later[goal, pattern after it, case])

    At one end of a trip its tower stands on the table, and the pattern's bits are
    (higher, turned, lower). At the other end it is in the gripper, and they are (higher, lower).
    For a given `higher`, all values of `lower` and all cases lie side by side in both tables.
    """
    for trip in range(trip_count):
        cost, run_length = costs[trip], cases << bits[trip]
        for higher in range(min(patterns, later_patterns) >> bits[trip]):
            on_table, in_gripper = (2 * higher + turned[trip]) * run_length, higher * run_length
            here = origins[trip] * patterns * cases + (on_table if lifts else in_gripper)
            there = goals[trip] * later_patterns * cases + (in_gripper if lifts else on_table)
            for offset in range(run_length):
                least[here + offset] = min(least[here + offset], cost + later[there + offset])
