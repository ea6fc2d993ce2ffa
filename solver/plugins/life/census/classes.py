"""Symmetry classes: boards that turn into each other, or on the plane or a torus, slide."""

from collections.abc import Iterator
from functools import reduce
from itertools import product

import numpy as np

from solver.plugins.life.board import Size
from solver.plugins.life.census import arrays
from solver.plugins.life.census.arrays import Bits
from solver.plugins.life.census.search import Search, cell_count
from solver.plugins.life.census.simulation import meets
from solver.plugins.life.symmetry import symmetries

_FIRST_TRIES = 8


def class_names(bits: Bits, search: Search) -> Bits:
    """For each board, the first of its class, whether or not that meets the search."""
    if search.edges == "walls":
        return arrays.least_images(bits, symmetries(search.size))
    if search.edges == "plane":
        return reduce(np.minimum, _in_the_corner(bits, search.size))
    return reduce(np.minimum, _members(bits, search))


def one_of_each_class(bits: Bits, search: Search) -> Bits:
    """The first of each class among these, in census order."""
    bits = arrays.in_census_order(bits)
    _, first = np.unique(class_names(bits, search), return_index=True)
    return bits[np.sort(first)]


def orbit(bits: Bits, search: Search) -> Bits:
    """Every board in the classes of these, sorted."""
    return arrays.distinct(np.concatenate(list(_members(bits, search))))


def first_of_their_classes(bits: Bits, search: Search) -> Bits:
    """In place of each of a search's boards, the first of its class that meets the search."""
    if search.edges == "walls":
        mates = orbit(bits, search)
        return one_of_each_class(mates[meets(mates, search)], search)
    firsts = [_first_to_meet(orbit(board, search), search) for board in bits.reshape(-1, 1)]
    return one_of_each_class(np.concatenate([bits, *firsts]), search)


def _first_to_meet(mates: Bits, search: Search) -> Bits:
    """A class may have thousands of boards, and an early one usually will do."""
    tries = _FIRST_TRIES
    while not (sound := meets(mates[:tries], search)).any() and tries < len(mates):
        tries *= _FIRST_TRIES
    return mates[:tries][sound][:1]


def _members(bits: Bits, search: Search) -> Iterator[Bits]:
    size = rows, cols = search.size
    turned = (arrays.images(bits, symmetry) for symmetry in symmetries(size))
    if search.edges == "walls":
        yield from turned
        return
    cells = cell_count(search)
    shapes = list(turned if search.edges == "torus" else _in_the_corner(bits, size))
    for down, right in product(range(rows), range(cols)):
        staying = _corner((rows - down, cols - right), cols)
        left = _corner((rows, cols - right), cols)
        for shape in shapes:
            if search.edges == "plane":
                yield shape[shape & staying == shape] << down * cols + right
            else:
                slid = (shape & left) << right | (shape & 2**cells - 1 - left) >> cols - right
                upper = slid & _corner((rows - down, cols), cols)
                yield upper << down * cols | (slid ^ upper) >> cells - down * cols


def _in_the_corner(bits: Bits, size: Size) -> Iterator[Bits]:
    """Each way that the boards can be turned, pushed to the top left."""
    rows, cols = size
    side = min(size)
    # On an oblong table, a shape can be turned on its side if it fits a square.
    mirrored = tuple(
        col * cols + row if max(row, col) < side else row * cols + col
        for row, col in product(range(rows), range(cols))
    )
    for symmetry in symmetries(size):
        shape = arrays.images(bits, symmetry)
        for edge, step in ((_corner((1, cols), cols), cols), (_corner((rows, 1), cols), 1)):
            while (loose := (shape & edge == 0) & (shape != 0)).any():
                shape[loose] >>= step
        yield shape
        if rows != cols:
            fits = shape & _corner((side, side), cols) == shape
            yield np.where(fits, arrays.images(shape, mirrored), shape)


def _corner(size: Size, cols: int) -> int:
    """The mask of a box at the top left of a table with so many columns."""
    first_column = (2 ** (size[0] * cols) - 1) // (2**cols - 1)
    return int(first_column * (2 ** size[1] - 1))
