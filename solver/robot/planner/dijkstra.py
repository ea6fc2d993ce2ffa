"""Dijkstra's algorithm on the lattice, compiled, for up to 63 arrangements at once.

Each entry of the queue carries a bit for every arrangement that its path is clear in. Arrangements
that differ in a few towers share most of their quickest paths, and so most of the work.

A trapezoid takes less time whole than in two parts, so a quickest path alternates between runs
and turns, and no other need be tried.
"""

from typing import Any

import numpy as np

from solver.core import machine_code
from solver.graph import INFINITE_COST, Flags, Numbers, State, occupancy
from solver.robot.planner.lattice import Lattice
from solver.robot.steps import Pose, Step

_AT_ONCE = 63
_POSE_BITS = 21  # a key is a time above a pose, above a bit for whether a turn led to it
_SIGNATURE = ("int32*",) * 3 + ("uint8*",) * 2 + ("int64*",) * 9 + ("int64",) * 6


class Dijkstra:
    """Quickest trips for a robot that is loaded, or for one that is empty."""

    def __init__(self, lattice: Lattice, *, loaded: bool) -> None:
        self._lattice = lattice
        cells, of_hops = lattice.sweeps[loaded]
        self._hops = np.stack([lattice.links, of_hops, lattice.first_ticks], -1).astype(np.int32)
        self._swept = np.nonzero(cells)[1].astype(np.int32)
        self._swept_starts = np.append(0, cells.sum(axis=1).cumsum()).astype(np.int32)
        self._came_by = np.empty(lattice.size, np.int64)
        self._poses = np.empty((lattice.size, 4), np.int64)
        self._queue = np.empty(8 * lattice.size, np.int64)

    def times(self, standing: Flags, sources: Numbers, goals: Numbers, asked: Flags) -> Numbers:
        """Ticks for each row and goal: NEVER where it is not asked for, or shut off.

        Rows that follow each other with the same source are searched together.
        """
        cells, sweeps = standing.shape[1], len(self._swept_starts) - 1
        masks = np.empty(cells + 1 + sweeps + len(goals), np.int64)
        search = machine_code.load(_dijkstra, _SIGNATURE)
        flags = [np.ascontiguousarray(each).view(np.uint8) for each in (standing, asked)]
        while True:
            ticks, overflowed = np.full(asked.shape, INFINITE_COST), np.zeros(1, np.int64)
            search(
                *(self._hops, self._swept, self._swept_starts, *flags, self._lattice.fan_ticks),
                *(sources, goals, ticks, self._came_by, self._poses, masks, self._queue),
                *(overflowed, len(sources), len(goals), cells, sweeps, self._lattice.size),
                len(self._queue) // 2,
            )
            if not overflowed[0]:
                return ticks
            self._queue = np.empty(4 * len(self._queue), np.int64)

    def way(self, origin: Pose, goal: Pose, occupied: int) -> tuple[Step, ...] | None:
        """Return the quickest steps between two poses; None if the lattice has no way."""
        lattice = self._lattice
        if origin not in lattice or goal not in lattice:
            return None
        return self.steps(State(occupied, lattice.index(origin)), lattice.index(goal))

    def steps(self, origin: State, goal: int) -> tuple[Step, ...] | None:
        standing = occupancy([origin.standing], len(self._lattice.docks))
        ends = np.array([origin.stance]), np.array([goal])
        if self.times(standing, *ends, np.ones((1, 1), np.bool_))[0, 0] == INFINITE_COST:
            return None
        steps = []
        while goal != origin.stance:
            pose, fan = divmod(int(self._came_by[goal]), 4)
            steps.append(self._lattice.step(pose, fan, goal))
            goal = pose
        return tuple(reversed(steps))


def _dijkstra(
    hops: Any,
    swept: Any,
    swept_starts: Any,
    standing: Any,
    asked: Any,
    fan_ticks: Any,
    sources: Any,
    goals: Any,
    ticks: Any,
    came_by: Any,
    poses: Any,
    masks: Any,
    queue: Any,
    overflowed: Any,
    rows: int,
    goal_count: int,
    cells: int,
    sweeps: int,
    pose_count: int,
    capacity: int,
) -> None:
    # A mask is a set of the rows in hand. `masks` has those with a tower on each cell, then those
    # in which each sweep is free, then those that still wait for each goal.
    free, waiting = cells + 1, cells + 1 + sweeps
    # Each pose has the rows that are settled, those that are queued, a time by which all of these
    # arrive, and its number as a goal (or -1). The queue is a binary heap of keys and masks.
    settled, queued, latest, slot = 0, 1, 2, 3

    def clear(pose: int, fan: int) -> Any:
        return masks[free + hops[12 * pose + 3 * fan + 1]]

    def push(at: int, key: int, mask: int) -> None:
        while at and queue[(at - 1) // 2 * 2] > key:
            parent = (at - 1) // 2
            queue[2 * at], queue[2 * at + 1], at = queue[2 * parent], queue[2 * parent + 1], parent
        queue[2 * at], queue[2 * at + 1] = key, mask

    def drop_least(size: int) -> None:
        key, mask, at = queue[2 * size], queue[2 * size + 1], 0
        while 2 * at + 1 < size:
            child = 2 * at + 1 + (queue[4 * at + 4] < queue[4 * at + 2])
            if key <= queue[2 * child]:
                break
            queue[2 * at], queue[2 * at + 1], at = queue[2 * child], queue[2 * child + 1], child
        queue[2 * at], queue[2 * at + 1] = key, mask

    def column(flags: Any, at: int, stride: int, count: int) -> Any:
        mask = np.int64(0)
        for row in range(count):
            mask |= np.int64(flags[at + row * stride]) << row
        return mask

    def begin(first: int, count: int) -> None:
        for cell in range(cells):
            masks[cell] = column(standing, first * cells + cell, cells, count)
        masks[cells] = -1
        for sweep in range(sweeps):
            masks[free + sweep] = -1
            for at in range(swept_starts[sweep], swept_starts[sweep + 1]):
                masks[free + sweep] &= ~masks[swept[at]]
        for pose in range(pose_count):
            poses[4 * pose + settled] = poses[4 * pose + queued] = poses[4 * pose + latest] = 0
            poses[4 * pose + slot] = -1
        for goal in range(goal_count):
            pose, mask = goals[goal], column(asked, first * goal_count + goal, goal_count, count)
            # Waiting for a goal that no hop can enter would search the whole table.
            if pose != sources[first]:
                mask &= clear(pose, 0) | clear(pose, 1) | clear(pose, 2) | clear(pose, 3)
            masks[waiting + goal], poses[4 * pose + slot] = mask, goal

    def still_waiting() -> Any:
        mask = 0
        for goal in range(goal_count):
            mask |= masks[waiting + goal]
        return mask

    first = 0
    while first < rows:
        source, count = sources[first], 1
        while count < _AT_ONCE and first + count < rows and sources[first + count] == source:
            count += 1
        begin(first, count)
        active = still_waiting()
        queue[0], queue[1], size = source << 1, active, 1
        while size and active:
            key, mask = queue[0], 0
            while size and queue[0] == key:
                mask |= queue[1]
                size -= 1
                drop_least(size)
            now, pose = key >> _POSE_BITS, (key & ((1 << _POSE_BITS) - 1)) >> 1
            mask &= active & ~poses[4 * pose + settled]
            if not mask:
                continue
            poses[4 * pose + settled] |= mask
            goal = poses[4 * pose + slot]
            if goal >= 0 and mask & masks[waiting + goal]:
                for row in range(count):
                    if (mask & masks[waiting + goal]) >> row & 1:
                        ticks[(first + row) * goal_count + goal] = now
                masks[waiting + goal] &= ~mask
                active = still_waiting()
            first_fan = 0 if key & 1 or pose == source else 2
            for fan in range(first_fan, 2 if key & 1 else 4):
                to, going, at = pose, mask, hops[12 * pose + 3 * fan + 2]
                while fan_ticks[at]:
                    going &= clear(to, fan)
                    if not going:
                        break
                    to, then, at = hops[12 * to + 3 * fan], now + fan_ticks[at], at + 1
                    new = going & ~poses[4 * to + settled]
                    if then >= poses[4 * to + latest]:
                        new &= ~poses[4 * to + queued]
                    # A move is worth ending only at a goal, or for one of the other kind.
                    if new and poses[4 * to + slot] < 0:
                        new &= clear(to, ~fan & 2) | clear(to, ~fan & 2 | 1)
                    if not new:
                        continue
                    if size == capacity:
                        overflowed[0] = 1
                        return
                    others = poses[4 * to + queued] & ~poses[4 * to + settled] & ~new
                    poses[4 * to + latest] = max(then, poses[4 * to + latest]) if others else then
                    poses[4 * to + queued] |= new
                    came_by[to] = 4 * pose + fan
                    push(size, then << _POSE_BITS | to << 1 | fan >> 1, new)
                    size += 1
        first += count
