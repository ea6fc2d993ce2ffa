"""The rotations and reflections of a table. Every Life-like rule commutes with them."""

from collections.abc import Callable, Sequence
from functools import cache

from solver.core.errors import InputError, quoted, suggestion
from solver.plugins.life.board import Board, Cell, Size, format_size

Permutation = tuple[int, ...]  # cell i goes to cell permutation[i]

# Each takes a row, a column, the last row and the last column.
_MOTIONS: dict[str, Callable[[int, int, int, int], Cell]] = {
    "none": lambda r, c, bottom, right: (r, c),
    "rot180": lambda r, c, bottom, right: (bottom - r, right - c),
    "left-right": lambda r, c, bottom, right: (r, right - c),
    "top-bottom": lambda r, c, bottom, right: (bottom - r, c),
    "rot90": lambda r, c, bottom, right: (c, bottom - r),
    "rot270": lambda r, c, bottom, right: (right - c, r),
    "diagonal": lambda r, c, bottom, right: (c, r),
    "antidiagonal": lambda r, c, bottom, right: (right - c, bottom - r),
}
_NEED_A_SQUARE = {"rot90", "rot270", "diagonal", "antidiagonal"}

# The symmetries that a search may ask for, each as the motions that generate it.
_GENERATORS = {name: (name,) for name in _MOTIONS} | {
    "mirrors": ("left-right", "top-bottom"),
    "diagonals": ("diagonal", "antidiagonal"),
    "all": ("rot90", "left-right"),
}


@cache
def symmetries(size: Size) -> tuple[Permutation, ...]:
    """The table's distinct symmetries, the identity first: eight for a square, four if oblong."""
    names = [name for name in _MOTIONS if size[0] == size[1] or name not in _NEED_A_SQUARE]
    return tuple(dict.fromkeys(_permutation(name, size) for name in names))


def symmetry_name(text: str) -> str:
    name = text.strip().lower().replace("_", "-")
    if name not in _GENERATORS:
        raise InputError(f"unknown symmetry {quoted(text)}; {suggestion(name, _GENERATORS)}")
    return name


def generators(symmetry: str, size: Size) -> tuple[Permutation, ...]:
    """The motions that leave a board unchanged if it has the named symmetry."""
    if size[0] != size[1] and _NEED_A_SQUARE.intersection(_GENERATORS[symmetry]):
        raise InputError(
            f"a {format_size(size)} table lacks the symmetry '{symmetry}', which needs a square"
        )
    return tuple(_permutation(name, size) for name in _GENERATORS[symmetry])


def orbits(cells: int, permutations: Sequence[Permutation]) -> list[int]:
    """The sets of cells, as masks, that these motions carry into each other."""
    found: dict[int, None] = {}
    for cell in range(cells):
        orbit, before = 1 << cell, 0
        while orbit != before:
            before = orbit
            for permutation in permutations:
                orbit |= moved(orbit, permutation)
        found[orbit] = None
    return list(found)


def moved(bits: int, permutation: Permutation) -> int:
    image = 0
    while bits:
        lowest = bits & -bits
        image |= 1 << permutation[lowest.bit_length() - 1]
        bits ^= lowest
    return image


def canonical(board: Board) -> Board:
    """The first board of this one's symmetry class, which also names the class."""
    return Board(
        *board.size, min(moved(board.bits, symmetry) for symmetry in symmetries(board.size))
    )


def _permutation(name: str, size: Size) -> Permutation:
    rows, cols = size
    images = (_MOTIONS[name](r, c, rows - 1, cols - 1) for r in range(rows) for c in range(cols))
    return tuple(row * cols + col for row, col in images)
