"""The prices of `network.py` from plain compiled searches, one for each arrangement.

Several times quicker, but loading the compiler costs more than a single round's whole search.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from solver.core.compiled import inlined, kernel
from solver.robot.lattice import Moves

Ints = NDArray[np.int64]

_NEVER = 1 << 62
_POSE_BITS = 20


class MoveTable:
    """A lattice's moves as arrays. Fans 4p and 4p + 1 are pose p's runs, the next two its turns."""

    def __init__(self, moves: Sequence[Moves]) -> None:
        fans = [fan for runs, turns in moves for fan in runs + turns]
        self.starts = np.array([0, *accumulate(map(len, fans))], np.int64)
        self.moves = np.array([move[:3] for fan in fans for move in fan], np.int64).reshape(-1, 3)

    def among(self, arrangements: Sequence[int]) -> "CompiledNetwork":
        return CompiledNetwork(self, arrangements)


class CompiledNetwork:
    """The same `spread` as `Network`, for tables whose cells fit a 64-bit integer."""

    def __init__(self, table: MoveTable, arrangements: Sequence[int]) -> None:
        self._table = table
        self._arrangements = np.array(arrangements, np.int64)

    def spread(
        self, source: int, arrangements: int, goals: dict[int, int]
    ) -> Iterator[tuple[int, int, int]]:
        asked = np.array([self._flags(each & arrangements) for each in goals.values()], np.uint8)
        poses = np.array(list(goals), np.int64)
        asked = asked.reshape(len(goals), len(self._arrangements))
        found = _search(
            self._table.starts, self._table.moves, self._arrangements, source, poses, asked
        )
        for goal, ticks, index in found.tolist():
            yield goal, ticks, 1 << index

    def _flags(self, bits: int) -> NDArray[np.uint8]:
        count = len(self._arrangements)
        packed = np.frombuffer(bits.to_bytes(count // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, count=count, bitorder="little")


@kernel
def _search(
    starts: Ints,
    moves: Ints,
    arrangements: Ints,
    source: int,
    goals: Ints,
    asked: NDArray[np.uint8],
) -> Ints:
    """Rows of goal, time and arrangement, for each pair in `asked` that can be reached."""
    count = len(starts) // 4
    best, by_turn = np.empty(count, np.int64), np.empty(count, np.bool_)
    wanted, heap = np.zeros(count, np.bool_), np.empty(len(moves) + 1, np.int64)
    found, rows = np.empty((asked.size, 3), np.int64), 0
    for index, standing in enumerate(arrangements):
        waiting = 0
        for which, goal in enumerate(goals):
            # Waiting for a goal that no move can enter would search the whole table.
            wanted[goal] = asked[which, index] and (
                goal == source or _can_move(starts, moves, 4 * goal, 4, standing)
            )
            waiting += wanted[goal]
        best[:] = _NEVER
        best[source], heap[0], size = 0, source, 1
        while size and waiting:
            key, size = _pop(heap, size), size - 1
            now, pose = key >> _POSE_BITS, key & ((1 << _POSE_BITS) - 1)
            if now > best[pose]:
                continue
            if wanted[pose]:
                found[rows, 0], found[rows, 1], found[rows, 2] = pose, now, index
                rows += 1
                waiting -= 1
            first = 4 * pose if pose == source or by_turn[pose] else 4 * pose + 2
            for fan in range(first, first + (4 if pose == source else 2)):
                for move in range(starts[fan], starts[fan + 1]):
                    if moves[move, 2] & standing:
                        break
                    to, then = moves[move, 0], now + moves[move, 1]
                    if then < best[to]:
                        best[to], by_turn[to] = then, fan & 2
                        if (
                            fan & 2
                            or wanted[to]
                            or _can_move(starts, moves, 4 * to + 2, 2, standing)
                        ):
                            _push(heap, size, then << _POSE_BITS | to)
                            size += 1
    return found[:rows]


@inlined
def _can_move(starts: Ints, moves: Ints, first: int, fans: int, standing: int) -> bool:
    free = False
    for fan in range(first, first + fans):
        free |= starts[fan] < starts[fan + 1] and not moves[starts[fan], 2] & standing
    return free


@inlined
def _push(heap: Ints, at: int, key: int) -> None:
    while at and heap[(at - 1) >> 1] > key:
        heap[at] = heap[(at - 1) >> 1]
        at = (at - 1) >> 1
    heap[at] = key


@inlined
def _pop(heap: Ints, size: int) -> int:
    least, last, at = heap[0], heap[size - 1], 0
    while 2 * at + 2 < size:
        child = 2 * at + 1
        child += heap[child + 1] < heap[child]
        if last <= heap[child]:
            break
        heap[at], at = heap[child], child
    heap[at] = last
    return int(least)
