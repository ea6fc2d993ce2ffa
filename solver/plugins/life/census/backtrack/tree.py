"""A search tree, explored a little at a time and on any number of cores.

The unexplored part is a list of branches. In each round every branch gets the same counted effort,
and between rounds the large ones are split. Nothing depends on which thread ran what, so the boards
come in the same order with any number of workers. Avis and Jordan call this budgeted tree search.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from solver.core import machine_code
from solver.core.stopping import Stop
from solver.core.workers import on_threads
from solver.plugins.life.board import Size
from solver.plugins.life.census import arrays
from solver.plugins.life.census.arrays import Bits
from solver.plugins.life.census.backtrack import loop
from solver.plugins.life.census.backtrack.statement import Statement
from solver.plugins.life.census.backtrack.tables import tables_of
from solver.plugins.life.census.effort import horizon
from solver.plugins.life.census.search import Search, cell_count

_STEPS_IN_A_CALL = 300_000  # variables set: about 10 ms, beside which Python's share is small
_BOARDS_IN_A_CALL = 4096
_MOST_BRANCHES = 1024
_EFFORT_PER_STEP = 3e-8
_EFFORT_PER_CALL = 2e-4
_EFFORT_TO_STATE_A_CELL = 1e-5  # in one generation


class Branch(NamedTuple):
    """The rest of a subtree. `path` has a byte for each choice that leads to its next node."""

    path: bytes = b""
    floor: int = 0
    """How many of those choices lead to the subtree's root, and so are never taken back."""

    @property
    def split_depth(self) -> int:
        """The first choice whose other value is still to be tried, or −1 if there is none."""
        return self.path.find(0, self.floor)

    @property
    def share(self) -> float:
        """The part of the whole tree that is left here, if each choice were to halve it."""
        untried = (depth for depth in range(self.floor, len(self.path)) if not self.path[depth])
        return 0.5 ** len(self.path) + sum(0.5 ** (depth + 1) for depth in untried)


class Stretch(NamedTuple):
    """What one call to the compiled loop did."""

    bits: Bits
    rest: Branch | None
    effort: float


class Tree:
    """The tree of one search. It gives one board or more of each class, at its leading edge.

    With a larger `table`, each board is given as it would stand in the middle of that.
    """

    def __init__(self, search: Search, stop: Stop, table: Size | None = None) -> None:
        statement = Statement(replace(search, generations=horizon(search)), stop)
        self._tables = tables_of(statement, table or search.size)
        self._branches, self._rounds = [Branch()], 0
        self.effort = _EFFORT_TO_STATE_A_CELL * cell_count(search) * len(statement.boards)
        """What has been spent on this tree."""
        stop.spend(self.effort)

    @property
    def finished(self) -> bool:
        return not self._branches

    @property
    def class_size(self) -> int:
        """The most boards that one of this tree's stands for, as its mirror images."""
        return 1 + int(self._tables.sizes[loop.MIRRORS])

    @property
    def share_done(self) -> float:
        return 1 - sum(branch.share for branch in self._branches)

    def run_round(self, stop: Stop, workers: int) -> Bits:
        """Advance every branch once, or as many as there is time for, and return their boards."""
        self._rounds += 1
        # One more branch each round soon fills any machine, yet keeps a round a small part of all.
        self._split(min(1 + self._rounds, _MOST_BRANCHES))
        branches = self._branches
        numbers, workers = range(len(branches)), min(workers, len(branches))
        done = dict(on_threads(lambda n: self.advance(branches[n]), numbers, workers, stop))
        rests = (done[n].rest if n in done else branches[n] for n in numbers)
        self._branches = [rest for rest in rests if rest is not None]
        stretches = [done[number] for number in sorted(done)]
        effort = sum(stretch.effort for stretch in stretches)
        self.effort += effort
        stop.spend(effort)
        nothing = arrays.as_bits([], int(self._tables.sizes[loop.CELLS]))
        return np.concatenate([nothing, *(stretch.bits for stretch in stretches)])

    def advance(self, branch: Branch) -> Stretch:
        """Explore a branch for one call's worth of effort. Any thread may do so at any time."""
        sizes = self._tables.sizes.tolist()
        length = 1 + sum(sizes[n] for n in (loop.VARIABLES, loop.STEPS, loop.LIMITS, loop.GATES))
        memory = [np.zeros(length, kind) for kind in loop.MEMORY_TYPES]
        path = np.zeros(length + len(branch.path), np.uint8)
        path[: len(branch.path)] = np.frombuffer(branch.path, np.uint8)
        found = np.zeros((_BOARDS_IN_A_CALL, (sizes[loop.CELLS] + 7) // 8), np.uint8)
        status = np.zeros(loop.FINISHED + 1, np.int64)
        status[loop.FLOOR], status[loop.DEPTH] = branch.floor, len(branch.path)
        # Walking down the path again may set every variable, which must not use up the budget.
        status[loop.BUDGET] = _STEPS_IN_A_CALL + sizes[loop.VARIABLES]
        status[loop.ROOM] = len(found)
        machine_code.load(loop.explore, loop.SIGNATURE)(*self._tables, *memory, status, path, found)
        rest = Branch(path[: status[loop.DEPTH]].tobytes(), branch.floor)
        return Stretch(
            arrays.from_octets(found[: status[loop.FOUND]], sizes[loop.CELLS]),
            None if status[loop.FINISHED] else rest,
            _EFFORT_PER_CALL + _EFFORT_PER_STEP * int(status[loop.SPENT]),
        )

    def _split(self, wanted: int) -> None:
        """Make the untried choices that are nearest the root into branches of their own."""
        branches = self._branches
        while len(branches) < wanted:
            choices = [(each.split_depth, n) for n, each in enumerate(branches)]
            if not (choices := [choice for choice in choices if choice[0] >= 0]):
                return
            depth, n = min(choices)
            path = branches[n].path
            branches[n : n + 1] = Branch(path, depth + 1), Branch(path[:depth] + b"\1", depth + 1)
