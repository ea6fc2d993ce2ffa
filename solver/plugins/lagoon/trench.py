"""A closed trench, and the cells that it holds.

The count is the trench's cells, plus the cells that it winds round. Where the trench never meets
itself, the shoelace formula gives the area A of the polygon through the cells' centres, and Pick's
theorem, A = inside + boundary/2 - 1, gives

    inside + boundary = A + boundary/2 + 1.

Both are silently wrong for a trench that does meet itself, so that one is swept instead.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.core.errors import InputError
from solver.core.terminal import Progress, no_progress
from solver.plugins.lagoon.crossings import meets_itself
from solver.plugins.lagoon.scanline import covered_cells

Array = NDArray[Any]

DIRECTIONS = "RDLU"  # numbered as the last digit of a colour numbers them
_EAST, _SOUTH = np.array([1, 0, -1, 0]), np.array([0, 1, 0, -1])
_INT64_LIMIT = 1 << 62  # with a bit to spare


class Part(NamedTuple):
    """The trench of one part of the puzzle, the cells of its lagoon, and whether it crosses."""

    trench: "Trench"
    cells: int
    crosses: bool


@dataclass(frozen=True)
class Trench:
    """`x` and `y` hold the start of each step and the end of the last, in metres right and down.

    The arrays hold 64-bit integers where those suffice, and Python's where they do not.
    """

    x: Array
    y: Array
    length: int

    @classmethod
    def dig(cls, directions: Array, metres: Array) -> "Trench":
        fits = int(metres.max()) * len(metres) < _INT64_LIMIT
        metres = metres.astype(np.int64 if fits else object)
        x, y = (np.cumsum(np.append(0, unit[directions] * metres)) for unit in (_EAST, _SOUTH))
        if x[-1] or y[-1]:
            raise InputError(_gap_message(int(x[-1]), int(y[-1])))
        return cls(x, y, int(metres.sum()))

    def measure(self, progress: Progress = no_progress) -> Part:
        if self.length == 0:
            return Part(self, 1, crosses=False)
        if meets_itself(self.x, self.y):
            return Part(self, covered_cells(self.x, self.y, progress), crosses=True)
        fits = int(np.abs(self.x).max()) * self.length < _INT64_LIMIT
        x = self.x if fits else self.x.astype(object)
        area = abs(int(np.dot(x[1:], np.diff(self.y))))
        return Part(self, area + self.length // 2 + 1, crosses=False)


def _gap_message(x: int, y: int) -> str:
    gaps = [(x, "right of", "left of", "LR"), (y, "below", "above", "UD")]
    where = " and ".join(f"{abs(n)} m {more if n > 0 else less}" for n, more, less, _ in gaps if n)
    steps = " and ".join(f"{back[n < 0]} {abs(n)}" for n, _, _, back in gaps if n)
    return f"the trench does not close: it ends {where} its start; {steps} would close it"
