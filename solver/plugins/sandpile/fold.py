"""Mirror symmetry: a grid that equals its mirror image stays so, and half of it is enough.

A *folded* array holds the top-left part of a grid. Beyond its last row or column lies either the
edge, where grains are lost, or a line of *ghost cells*: the mirror images of cells that it holds.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from solver.plugins.sandpile.arrays import Array, exact_sum


@dataclass(frozen=True)
class Axis:
    """The length of a grid in one direction, and whether it is symmetric along it."""

    length: int
    mirrored: bool

    @property
    def kept(self) -> int:
        """The number of rows or columns that a folded array holds."""
        return (self.length + 1) // 2 if self.mirrored else self.length

    @property
    def ghost_source(self) -> int | None:
        """The kept line that the first line beyond the fold mirrors; None at a real edge."""
        return self.length - 1 - self.kept if self.kept < self.length else None

    def unfold(self, folded: Array, axis: int) -> Array:
        if self.ghost_source is None:
            return folded
        image = (slice(None),) * axis + (slice(self.ghost_source, None, -1),)
        return np.concatenate([folded, folded[image]], axis=axis)


class Fold(NamedTuple):
    """The shape of a whole grid, and which of its directions are mirrored."""

    rows: Axis
    cols: Axis

    @classmethod
    def of(cls, grid: Array) -> "Fold":
        rows, cols = grid.shape
        return cls(
            Axis(rows, np.array_equal(grid, grid[::-1])),
            Axis(cols, np.array_equal(grid, grid[:, ::-1])),
        )

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.kept, self.cols.kept

    def total(self, folded: Array) -> int:
        """Return the exact sum over the whole grid."""
        inner = (
            np.s_[: self.rows.length - self.rows.kept],
            np.s_[: self.cols.length - self.cols.kept],
        )
        parts = folded, folded[inner[0]], folded[:, inner[1]], folded[inner]
        return sum(map(exact_sum, parts))

    def fold(self, grid: Array) -> Array:
        return grid[: self.rows.kept, : self.cols.kept]

    def unfold(self, folded: Array) -> Array:
        return self.rows.unfold(self.cols.unfold(folded, 1), 0)

    def toppled(self, heights: Array, odometer: Array) -> Array:
        """Return the heights after the topplings in `odometer`, whether they are legal or not."""
        result: Array = odometer * -4
        result += heights
        result[1:] += odometer[:-1]
        result[:-1] += odometer[1:]
        result[:, 1:] += odometer[:, :-1]
        result[:, :-1] += odometer[:, 1:]
        if self.rows.ghost_source is not None:
            result[-1] += odometer[self.rows.ghost_source]
        if self.cols.ghost_source is not None:
            result[:, -1] += odometer[:, self.cols.ghost_source]
        return result
