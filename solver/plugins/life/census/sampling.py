"""A few varied boards, by seed, from a table too large for a census.

Each try confines the towers to a random window and plants one there, which makes a hard search
a small one and sends each try somewhere new. The sample is varied, but it is not uniform.
"""

import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, product

from solver.constraints.enumeration import Session
from solver.core.stopping import Stop, Stopped
from solver.core.terminal import Progress
from solver.plugins.life.board import Board, Cell, neighbours
from solver.plugins.life.census.encoding import Encoding, centre_outwards, pivot
from solver.plugins.life.census.requirements import kept_motions, tied_cells
from solver.plugins.life.census.search import Search, pin_masks, tower_counts
from solver.plugins.life.symmetry import Permutation, motions, moved

P = dict(ex=2, cells=9, tries=30, p=0.5)
_WINDOWS_IN_A_ROW = 4  # then the whole table, which alone can prove that no board is left
_REPEATS_PER_BOARD = 3


def sample(
    search: Search, wanted: int, seed: int, unique: bool, stop: Stop, progress: Progress
) -> tuple[list[int], bool]:
    """Boards from different symmetry classes, best first, and whether no other class exists."""
    fresh: dict[tuple[Cell, ...], int] = {}
    shifted: list[int] = []  # the same shape as a fresh one, elsewhere on the table
    exhausted = False
    with suppress(Stopped):
        sampler = _Sampler(
            search, seed, stop, motions(search.size) if unique else kept_motions(search)
        )
        while len(fresh) < wanted and len(fresh) + len(shifted) < wanted * _REPEATS_PER_BOARD:
            progress(len(fresh), wanted)
            if (bits := sampler.another()) is None:
                exhausted = True
                break
            if fresh.setdefault(_shape(Board(*search.size, bits)), bits) != bits:
                shifted.append(bits)
    return [*fresh.values(), *shifted], exhausted


class _Sampler:
    def __init__(self, search: Search, seed: int, stop: Stop, alike: Sequence[Permutation]) -> None:
        self._search, self._stop, self._alike = search, stop, alike
        # Only `random()` gives the same numbers in every version of Python.
        self._random = random.Random(str(seed)).random
        self._taken: set[int] = set()
        self._whole: Session | None = None
        self._unblocked: set[int] = set()

    def another(self) -> int | None:
        """A board of a new class, or None once it is proven that there is none."""
        for effort in count(1):
            for _ in range(_WINDOWS_IN_A_ROW):
                if (bits := self._in_a_window()) is not None:
                    return self._take(bits)
            with suppress(Stopped):
                bits = self._anywhere(slices=effort)
                return bits if bits is None else self._take(bits)
            self._stop.check()
        raise AssertionError

    def _take(self, bits: int) -> int:
        images = {moved(bits, motion) for motion in self._alike}
        self._taken |= images
        self._unblocked |= images
        return bits

    def _anywhere(self, slices: int) -> int | None:
        if self._whole is None:
            encoding = Encoding(self._search, self._stop)
            self._whole = Session(encoding, encoding.boards[0], self._stop)
        for bits in sorted(self._unblocked):
            self._whole.block(bits)
        self._unblocked.clear()
        return self._whole.solve(self._stop, slices=slices)

    def _in_a_window(self) -> int | None:
        towers = self._choose(tower_counts(self._search))
        search = replace(self._search, towers=(towers, towers))
        side = max(3, int((2.5 * towers) ** 0.5) + self._choose(range(P["ex"])))
        rows, cols = (self._span(length, side) for length in search.size)
        square = [row * search.size[1] + col for row, col in product(rows, cols)]
        window = _widened(search, sum(1 << cell for cell in square))
        encoding = Encoding(search, self._stop, window=window)
        session = Session(encoding, encoding.boards[0], self._stop)
        for bits in sorted(self._taken):
            if not bits & ~window:
                session.block(bits)
        board = encoding.boards[pivot(search)]
        centre = [
            board[square[i]]
            for i in centre_outwards((len(rows), len(cols)))[: min(towers, P["cells"])]
        ]
        for _ in range(P["tries"]):
            guess = [cell if self._random() < P["p"] else -cell for cell in centre]
            with suppress(Stopped):
                if (found := session.solve(self._stop, guess, slices=1)) is not None:
                    return found
        return None

    def _span(self, length: int, side: int) -> range:
        start = self._choose(range(max(1, length - side + 1)))
        return range(start, min(start + side, length))

    def _choose(self, choices: range) -> int:
        return choices[int(self._random() * len(choices))]


def _widened(search: Search, window: int) -> int:
    """A window that also holds what pins and symmetry demand, with a margin around pinned towers."""
    for pin in search.pins:
        for cell, around in enumerate(neighbours(search.size)):
            if pin_masks(pin)[1] >> cell & 1:
                window |= sum(1 << index for index in (cell, *around))
    return sum(unit for unit in tied_cells(search) if unit & window)


def _shape(board: Board) -> tuple[Cell, ...]:
    """What is left of a board when its position and orientation are forgotten."""
    shapes = []
    for motion in motions(board.size):
        cells = Board(*board.size, moved(board.bits, motion)).cells
        top, left = (min((cell[axis] for cell in cells), default=0) for axis in (0, 1))
        shapes.append(tuple((row - top, col - left) for row, col in cells))
    return min(shapes)
