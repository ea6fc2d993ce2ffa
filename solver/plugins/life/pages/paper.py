"""How a round's grids are spread over sheets of A4. Lengths are mm, and follow sheet.css."""

from typing import NamedTuple

from solver.plugins.life.regulations import Regulations

_WIDTH = 180
_FIRST_HEIGHT, _LATER_HEIGHT = 184, 240  # the first page also shows the set-up
_BESIDE_A_GRID, _AROUND_TWO_GRIDS = 5, 23
_NARROWEST_COLUMN = 30  # for its words
_CELL_TENTHS = range(34, 91)  # from the least in which a pen can make a mark


class Layout(NamedTuple):
    """The side of a cell, the beeps in a row, and the rows of beeps on each page."""

    cell_mm: float
    columns: int
    pages: list[list[range]]


def layout_of(regulations: Regulations) -> Layout:
    """Return the layout with the fewest pages and, among those, the largest cells."""
    rows, cols = regulations.size
    most = min(
        (_WIDTH - _BESIDE_A_GRID) / cols, (_FIRST_HEIGHT - _AROUND_TWO_GRIDS - 1) / (2 * rows)
    )
    sides = {min(tenths / 10, most) for tenths in _CELL_TENTHS}
    layouts = (_with_cells_of(side, regulations) for side in sides)
    return min(layouts, key=lambda layout: (len(layout.pages), -layout.cell_mm))


def _with_cells_of(side: float, regulations: Regulations) -> Layout:
    (rows, cols), last = regulations.size, regulations.generations
    fitting = max(1, int(_WIDTH / max(cols * side + _BESIDE_A_GRID, _NARROWEST_COLUMN)))
    columns = _groups(last, _groups(last, fitting))  # as many rows, but evenly filled
    beeps = [range(at, min(at + columns, last + 1)) for at in range(1, last + 1, columns)]
    height = 2 * rows * side + _AROUND_TWO_GRIDS
    first, later = int(_FIRST_HEIGHT / height), int(_LATER_HEIGHT / height)
    rest = [beeps[at : at + later] for at in range(first, len(beeps), later)]
    return Layout(side, columns, [beeps[:first], *rest])


def _groups(items: int, size: int) -> int:
    return -(-items // size)
