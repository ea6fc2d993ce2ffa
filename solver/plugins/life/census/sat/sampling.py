"""A few varied boards, by seed, from a table too large for a census.

A solver is lost on a large table, so each try gives it an easier question whose answers also
answer the user's: a snug window at a random place, or a roomy one and a board that repeats after
two generations. The sample is varied, but it is not uniform. Where windows cannot help, the solver
gets the question as it stands.
"""

import random
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count, product

from solver.constraints.cadical import Cadical
from solver.constraints.enumeration import Session
from solver.constraints.formula import FALSE
from solver.core.stopping import Stop, Stopped
from solver.core.terminal import Progress
from solver.plugins.life.board import Board, Cell, blocks
from solver.plugins.life.census import arrays
from solver.plugins.life.census.classes import orbit
from solver.plugins.life.census.requirements import kept_symmetries, tied_cells
from solver.plugins.life.census.sat.encoding import Encoding
from solver.plugins.life.census.search import Search, cell_count, pin_masks, tower_counts
from solver.plugins.life.symmetry import moved, symmetries

_SNUG, _ROOMY = 2.5, 5  # cells of a window for each tower
_WINDOWS_IN_A_ROW = 4  # without a find; then the whole table, to prove that none is left
_ROOMY_SHARE = 0.7
_WINDOW_SLICES = 3
_REPEATS_PER_BOARD = 3
_WINDOW_COUNTS = 40  # windows are tried for only so many of the lowest tower counts
_LARGEST_PINNED = 100  # cells around pinned towers, past which a window is no easier
_LARGE_FORMULA = 20_000  # clauses; below this, Glucose has often done before CaDiCaL has started


def windows_help(search: Search, seed: int | None) -> bool:
    """They keep a count of towers small, and they give a seed its variety."""
    counted = search.constant or search.towers[1] < cell_count(search)
    return (counted or seed is not None) and _widened(search, 0).bit_count() <= _LARGEST_PINNED


def sample(
    search: Search, wanted: int, seed: int | None, unique: bool, stop: Stop, progress: Progress
) -> tuple[list[int], bool]:
    """Boards from different symmetry classes, best first, and whether no other class exists."""
    fresh: dict[tuple[Cell, ...], int] = {}
    shifted: list[int] = []  # the same shape as a fresh one, elsewhere on the table
    exhausted = False
    sampler = _Sampler(search, seed or 0, stop, unique)
    boards = sampler.by_windows(wanted) if windows_help(search, seed) else sampler.directly()
    with suppress(Stopped), closing(boards):
        progress(0, wanted)
        for bits in boards:
            if fresh.setdefault(_shape(Board(*search.size, bits)), bits) != bits:
                shifted.append(bits)
            if len(fresh) == wanted or len(fresh) + len(shifted) == wanted * _REPEATS_PER_BOARD:
                break
            progress(len(fresh), wanted)
        else:
            exhausted = True
    return [*fresh.values(), *shifted], exhausted


class _Sampler:
    def __init__(self, search: Search, seed: int, stop: Stop, unique: bool) -> None:
        self._search, self._seed, self._stop, self._unique = search, seed, stop, unique
        # Only `random()` gives the same numbers in every version of Python.
        self._random = random.Random(str(seed)).random
        self._taken: list[int] = []

    def directly(self) -> Generator[int, None, None]:
        """Boards of new classes, until it is proven that there are no more."""
        encoding = Encoding(self._search, self._stop)
        encoding.break_symmetry()
        if len(encoding.clauses) < _LARGE_FORMULA:
            with suppress(Stopped):
                session = Session(encoding, encoding.boards[0], self._stop)
                while (bits := session.solve(self._stop, slices=_WINDOW_SLICES)) is not None:
                    yield self._take(bits, session)
                return
        with closing(Cadical(encoding, encoding.boards[0], self._seed)) as cadical:
            for bits in self._taken:
                cadical.block(bits)
            while (bits := cadical.solve(self._stop)) is not None:
                yield self._take(bits, cadical)

    def by_windows(self, wanted: int) -> Generator[int, None, None]:
        """As `directly`, but with easier questions first."""
        whole, blocked, share = None, 0, 1 + wanted // 10
        for effort in count(1):
            failures = 0
            while failures < _WINDOWS_IN_A_ROW:
                before = len(self._taken)
                with suppress(Stopped):
                    yield from self._found_by(self._in_a_window(), share, _WINDOW_SLICES)
                self._stop.check()
                failures = failures + 1 if len(self._taken) == before else 0
            whole = whole or self._session(self._search)
            for bits in self._taken[blocked:]:
                whole.block(bits)
            before = len(self._taken)
            with suppress(Stopped):
                yield from self._found_by(whole, share * effort, _WINDOW_SLICES * effort)
                if len(self._taken) == before:
                    return
            blocked = len(self._taken)

    def _found_by(self, session: Session, most: int, slices: int) -> Iterator[int]:
        for _ in range(most):
            if (bits := session.solve(self._stop, slices=slices)) is None:
                return
            yield self._take(bits, session)

    def _take(self, bits: int, session: Session | Cadical) -> int:
        search = self._search
        if self._unique:
            images = orbit(arrays.as_bits([bits], cell_count(search)), search).tolist()
        else:
            images = sorted({moved(bits, symmetry) for symmetry in kept_symmetries(search)})
        for image in images:
            self._stop.check()
            session.block(image)
        self._taken += images
        return bits

    def _in_a_window(self) -> Session:
        towers = self._choose(tower_counts(self._search)[:_WINDOW_COUNTS])
        search, room = replace(self._search, towers=(towers, towers)), _SNUG
        if self._random() < _ROOMY_SHARE:
            room = _ROOMY
            may_blink = not search.shift and (search.period == 2 or not search.exact_period)
            if may_blink and search.generations >= 2 and (search.period or 2) % 2 == 0:
                pins = [replace(pin, generation=pin.generation % 2) for pin in search.pins]
                search = replace(search, period=2, generations=2, pins=tuple(pins))
        side = max(3, int((room * towers) ** 0.5))
        square = product(self._span(search.size[0], side), self._span(search.size[1], side))
        window = _widened(search, Board.from_cells(search.size, square).bits)
        session = self._session(search, window)
        for bits in self._taken:
            if not bits & ~window:
                session.block(bits)
        return session

    def _session(self, search: Search, window: int = -1) -> Session:
        encoding = Encoding(search, self._stop, window=window, pins_as_clauses=True)
        session = Session(encoding, encoding.boards[0], self._stop)
        density = search.towers[1] / max(1, sum(cell != FALSE for cell in encoding.boards[0]))
        session.prefer(cell if self._random() < density else -cell for cell in encoding.boards[0])
        return session

    def _span(self, length: int, side: int) -> range:
        start = self._choose(range(max(1, length - side + 1)))
        return range(start, min(start + side, length))

    def _choose(self, choices: range) -> int:
        return choices[int(self._random() * len(choices))]


def _widened(search: Search, window: int) -> int:
    """A window that also holds what symmetry demands, and pinned towers with a margin."""
    for pin in search.pins:
        for cell, block in enumerate(blocks(search.size, torus=search.edges == "torus")):
            if pin_masks(pin)[1] >> cell & 1:
                window |= sum({1 << index for index in block if index is not None})
    return sum(unit for unit in tied_cells(search) if unit & window)


def _shape(board: Board) -> tuple[Cell, ...]:
    """What is left of a board when its position and orientation are forgotten."""
    shapes = []
    for symmetry in symmetries(board.size):
        cells = Board(*board.size, moved(board.bits, symmetry)).cells
        top, left = (min((cell[axis] for cell in cells), default=0) for axis in (0, 1))
        shapes.append(tuple((row - top, col - left) for row, col in cells))
    return min(shapes)
