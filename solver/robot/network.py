"""Dijkstra's algorithm in thousands of arrangements of towers at once.

The arrangements of one change differ in a few towers, so most of their quickest paths are the
same. A label here carries the set of arrangements that it holds for, as the bits of one integer,
and a move lets through those whose towers it misses.
"""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from heapq import heappop, heappush
from operator import and_, or_

from solver.graph import places
from solver.robot.lattice import Moves

# A label's key is its time above its slot, to sort as one integer. Slot 2p is pose p when a run
# comes next, and slot 2p + 1 is the same pose when a turn does.
_TIME_SHIFT = 21
_SLOT = (1 << _TIME_SHIFT) - 1


class Standing:
    """A list of arrangements, turned on its side: answers are bit sets of indices into it."""

    def __init__(self, arrangements: Sequence[int]) -> None:
        self.arrangements = arrangements
        self.always = reduce(and_, arrangements)
        self.every = (1 << len(arrangements)) - 1
        self._where = dict.fromkeys(places(self.always), self.every)
        for cell in places(reduce(or_, arrangements) & ~self.always):
            column = "".join(str(each >> cell & 1) for each in reversed(arrangements))
            self._where[cell] = int(column, 2)

    def where(self, cell: int) -> int:
        """The arrangements with a tower on this cell."""
        return self._where.get(cell, 0)

    def clear(self, cells: int) -> int:
        """The arrangements with no tower on any of these cells."""
        return self.every & ~reduce(or_, map(self.where, places(cells)), 0)


class Network:
    """The moves that some arrangement allows, for trips between the poses in `ends`."""

    def __init__(self, moves: Sequence[Moves], standing: Standing, ends: set[int]) -> None:
        always, clear = standing.always, cache(standing.clear)
        # An edge is what to add to a key's time, the pose reached, and who may pass.
        edges: list[list[tuple[int, int, int]]] = [[] for _ in range(2 * len(moves))]
        for pose, (_, turns) in enumerate(moves):
            edges[2 * pose + 1] = [
                ((ticks << _TIME_SHIFT) + 2 * to, to, clear(sweep))
                for to, ticks, sweep, _ in turns[0] + turns[1]
                if not sweep & always
            ]
        # Stopping is of use only to turn, or to end the trip.
        useful = [
            standing.every if pose in ends else reduce(or_, [edge[2] for edge in turns], 0)
            for pose, turns in enumerate(edges[1::2])
        ]
        for pose, (runs, _) in enumerate(moves):
            if useful[pose]:
                edges[2 * pose] = [
                    ((ticks << _TIME_SHIFT) + 2 * to + 1, to, allowed)
                    for to, ticks, sweep, _ in runs[0] + runs[1]
                    if not sweep & always and (allowed := clear(sweep) & useful[to])
                ]
        self._edges = edges
        self._open = self._flood(next((at for at, ok in enumerate(useful) if ok), 0), useful)

    def spread(
        self, source: int, arrangements: int, goals: dict[int, int]
    ) -> Iterator[tuple[int, int, int]]:
        """Goals, least times, and the arrangements with that time among those a goal asks for."""
        edges = self._edges
        # No trip leaves or enters the open floor, and waiting for one would search all of it.
        waiting = {
            goal: arrangements & asked & ~(self._open[source] ^ self._open[goal])
            for goal, asked in goals.items()
        }
        if here := waiting.pop(source, 0):
            yield source, 0, here
        active = reduce(or_, waiting.values(), 0)
        unreached = [active] * len(self._open)
        unreached[source] = 0
        labels = {key: allowed for key, _, allowed in edges[2 * source] + edges[2 * source + 1]}
        heap = sorted(labels)
        while heap and active:
            key = heappop(heap)
            slot = key & _SLOT
            pose = slot >> 1
            reached = labels.pop(key) & unreached[pose] & active
            if not reached:
                continue
            unreached[pose] ^= reached
            if pose in waiting and (found := reached & waiting[pose]):
                yield pose, key >> _TIME_SHIFT, found
                waiting[pose] ^= found
                active = reduce(or_, waiting.values())
            now = key - slot
            for offset, to, allowed in edges[slot]:
                if onward := reached & unreached[to] & allowed:
                    key = now + offset
                    if key in labels:
                        labels[key] |= onward
                    else:
                        labels[key] = onward
                        heappush(heap, key)

    def _flood(self, corner: int, useful: list[int]) -> list[int]:
        """For each pose, the arrangements in which it is connected to a corner of the room."""
        connected = [0] * len(useful)
        connected[corner] = useful[corner]
        queue = [corner]
        for pose in queue:
            reached = connected[pose]
            for _, to, allowed in self._edges[2 * pose] + self._edges[2 * pose + 1]:
                if fresh := reached & allowed & ~connected[to]:
                    connected[to] |= fresh
                    queue.append(to)
        return connected
