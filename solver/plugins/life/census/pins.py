"""Pins: pictures that a generation must match, drawn or as RLE."""

import re
from dataclasses import dataclass
from functools import cached_property

from solver.core.errors import InputError, quoted
from solver.plugins.life.board import Board, Cell, Size, format_size, split_rows
from solver.plugins.life.run_lengths import decoded

_RLE = re.compile(r"[b$!]")  # none of these marks a cell in a drawing
_RLE_HEADING = re.compile(r"(?im)^[ \t]*+(?:#.*|x *= *(\d{1,9})[ ,]+y *= *(\d{1,9}).*)$")


@dataclass(frozen=True, kw_only=True)
class Pin:
    """A picture that one generation must match: `#` a tower, `.` empty, `?` either.

    `cells` may be RLE too. A picture smaller than the table has its top-left cell `at` a place.
    """

    generation: int
    cells: str
    at: Cell | None = None

    def __post_init__(self) -> None:
        drawing = _drawn(self.cells) if _RLE.search(self.cells) else self.cells
        (rows, cols), marks = split_rows(drawing, "#.?")
        spelt = "/".join("".join(marks[r, c] for c in range(cols)) for r in range(rows))
        object.__setattr__(self, "cells", spelt)
        if self.at is not None:
            object.__setattr__(self, "at", row_and_column("at", self.at))

    @cached_property
    def _live(self) -> Board:
        return Board.parse(self.cells.replace("?", "."))

    @cached_property
    def _fixed(self) -> Board:
        return Board.parse(self.cells.replace(".", "#").replace("?", "."))


def pin_masks(pin: Pin) -> tuple[int, int]:
    """The cells that a pin fixes, and those of them that hold a tower."""
    return pin._fixed.bits, pin._live.bits


def row_and_column(name: str, value: object) -> Cell:
    match value:
        case [int(row), int(col)]:
            return row, col
    raise InputError(f"{name} takes two whole numbers, rows and columns, not {quoted(value)}")


def placed(pin: Pin, number: int, size: Size) -> Pin:
    """The pin as one that fills the table."""
    (height, width), (top, left) = pin._live.size, pin.at or (0, 0)
    sizes = f"pin {number} is {format_size(pin._live.size)}, but the table is {format_size(size)}"
    if pin.at is None and height <= size[0] and width <= size[1]:
        if (height, width) == size:
            return pin
        raise InputError(f"{sizes}; place it with at = [ROW, COL], or write ? for each free cell")
    if not (0 <= top <= size[0] - height and 0 <= left <= size[1] - width):
        raise InputError(f"{sizes}; at [{top}, {left}], counted from 0, it leaves the table")
    rows = [""] * top + pin.cells.split("/") + [""] * (size[0] - top - height)
    cells = "/".join(("?" * left + row).ljust(size[1], "?") for row in rows)
    return Pin(generation=pin.generation, cells=cells)


def _drawn(rle: str) -> str:
    """Bare runs are as large as what they write out. A whole pattern's header gives its size."""
    body, _, rest = "".join(_RLE_HEADING.sub("", rle).split()).partition("!")
    if rest:
        raise InputError(f"{quoted(rest)} follows the '!' that ends the RLE")
    stated = next(((int(y), int(x)) for x, y in _RLE_HEADING.findall(rle) if x), (0, 0))
    return str(Board.from_cells(*decoded([(None, body)], {"b": False, "o": True}, stated)))
