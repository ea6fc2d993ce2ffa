"""The SAT engine: one formula, or one for each tower count, searched cube by cube.

A cube fixes the central cells of the pivot generation. Cubes are assumptions to one solver for
each thread, so what it learns in one serves the next.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from solver.constraints.enumeration import Session
from solver.core.errors import InputError
from solver.core.stopping import Stop, Stopped
from solver.plugins.life.census.arrays import as_bits
from solver.plugins.life.census.cubes import Block, CubeResult, Cubes
from solver.plugins.life.census.effort import horizon, open_candidates
from solver.plugins.life.census.requirements import kept_symmetries, tied_cells
from solver.plugins.life.census.sat.encoding import Encoding, centre_outwards, pivot
from solver.plugins.life.census.search import Search, cell_count, is_plain, pin_masks, tower_counts
from solver.plugins.life.symmetry import moved

_CANDIDATES_PER_CALL = 2**11
_INNER_DEPTH = 4  # a cube of `by_candidates` is 16 calls to the solver
_DEEPEST = 20
_EVEN_DEPTH, _EVEN_DEPTH_PER_COUNT = 10, 5
_FIRST_SLICES, _FIRST_SLICES_IF_PLAIN = 8, 1
_LARGEST_PLAIN_TRY = 100  # cells; past that, a formula that is all but sure to fail is too dear
_FIRST_BOARDS = 2000  # past this many, the clauses that block them slow the solver down


class Share(NamedTuple):
    """A formula's part of a search, and how many cells each call to the solver fixes."""

    towers: tuple[int, int]
    depth: int


def by_candidates(search: Search) -> list[Block[Share]]:
    """A formula for each tower count, cut the finer the more starts it has."""
    blocks, cells = [], len(split_order(search))
    for towers, count in open_candidates(search).items():
        depth = min((count // _CANDIDATES_PER_CALL).bit_length(), cells, _DEEPEST)
        cubes = 2 ** max(0, depth - _INNER_DEPTH)
        blocks.append(Block(towers, cubes, max(1, count), Share((towers, towers), depth)))
    return blocks


def evenly(search: Search) -> list[Block[Share]]:
    """One formula, where the number of starts says nothing of the work."""
    ranges, depth = [search.towers], _EVEN_DEPTH
    if search.fewest:  # the counts must be taken in turn
        ranges, depth = [(count, count) for count in tower_counts(search)], _EVEN_DEPTH_PER_COUNT
    depth = min(depth, len(split_order(search)))
    return [Block(towers[0], 2**depth, 1, Share(towers, depth)) for towers in ranges]


class SatEngine:
    def __init__(self, search: Search, blocks: Sequence[Block[Share]]) -> None:
        self._search = search
        self._thread = threading.local()
        self.cubes = Cubes(blocks)

    def harvest(self, cube: int, stop: Stop) -> CubeResult:
        block, place = self.cubes.locate(cube)
        towers, depth = block.detail
        calls = 2**depth // block.cubes
        found: list[int] = []
        with suppress(Stopped):
            if getattr(self._thread, "towers", None) != towers:
                self._thread.question = _Question(replace(self._search, towers=towers), stop)
                self._thread.towers = towers
            question = self._thread.question
            with question.session.scope():
                for call in range(place * calls, (place + 1) * calls):
                    for board in question.boards(stop, depth, call):
                        found.append(board)
            return CubeResult(as_bits(found, cell_count(self._search)))
        return CubeResult(as_bits(found, cell_count(self._search)), complete=False)


def at_once(search: Search, stop: Stop) -> CubeResult:
    """What one formula gives for a small, fixed effort. For most questions, that is everything."""
    if is_plain(search) and cell_count(search) > _LARGEST_PLAIN_TRY:
        return CubeResult(as_bits([], cell_count(search)), complete=False)
    found: list[int] = []
    with suppress(Stopped, InputError):  # a formula for each count may yet fit where this does not
        for board in _Question(search, stop).boards(stop, slices=first_slices(search)):
            found.append(board)
            if len(found) > _FIRST_BOARDS:
                raise Stopped
        return CubeResult(as_bits(found, cell_count(search)))
    return CubeResult(as_bits(found, cell_count(search)), complete=False)


def first_slices(search: Search) -> int:
    """The effort to spend before cutting. A plain census is known to gain from cubes."""
    return _FIRST_SLICES_IF_PLAIN if is_plain(search) else _FIRST_SLICES


def split_order(search: Search) -> list[int]:
    """The pivot's cells from the centre outwards, less those that a pin or a symmetry decides."""
    cells = {unit.bit_length() - 1 for unit in tied_cells(search)}
    for pin in search.pins:
        if pin.generation == pivot(search):
            cells = {cell for cell in cells if not pin_masks(pin)[0] >> cell & 1}
    return [cell for cell in centre_outwards(search.size) if cell in cells]


class _Question:
    """A search in a solver, which gives at least one board of each class."""

    def __init__(self, search: Search, stop: Stop) -> None:
        encoding = Encoding(replace(search, generations=horizon(search)), stop)
        encoding.break_symmetry()
        self.session = Session(encoding, encoding.boards[0], stop)
        self._split = [encoding.boards[pivot(search)][cell] for cell in split_order(search)]
        # Breaking symmetry on the start itself leaves next to no images to block.
        self._motions = kept_symmetries(search)[1:] if pivot(search) else ()

    def boards(
        self, stop: Stop, depth: int = 0, call: int = 0, slices: int | None = None
    ) -> Iterator[int]:
        """Those whose first `depth` cells of the split are empty where `call` has a 1."""
        cells = enumerate(self._split[:depth], 1)
        assuming = [-cell if call >> depth - place & 1 else cell for place, cell in cells]
        for board in self.session.solutions(stop, assuming, slices):
            yield board
            for image in {board, *(moved(board, symmetry) for symmetry in self._motions)}:
                self.session.block(image)
