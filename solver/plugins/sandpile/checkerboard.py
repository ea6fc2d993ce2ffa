"""The memory layout for toppling: two flat arrays, one for each colour of a checkerboard.

Lay the grid out row after row, in a frame of unused *walls*, at an odd number of slots a row. Even
slots are then red and odd ones black, and every neighbour of a cell has the other colour. With
`reach` half a row, cell `k` of colour `c` has its neighbours at

    j - reach - 1,  j - 1,  j,  j + reach        where j = k + c

in the other array. A whole colour topples in one loop with no branches, and no row has an end.
"""

import numpy as np
from numpy.typing import DTypeLike

from solver.plugins.sandpile.arrays import Array
from solver.plugins.sandpile.fold import Fold

_CACHE_LINE = 64
_VECTOR_STEP = 256  # cells in one pass of an unrolled vector loop
_SMALLEST_BLOCK = 2048


class Checkerboard:
    """Maps a folded grid to this layout. Every array in this layout has the shape (2, n)."""

    def __init__(self, fold: Fold) -> None:
        self.rows, self.cols = fold.shape
        # One wall can part two rows, but a ghost must not also border the next row.
        self.reach = (self.cols + 1 + fold.cols.mirrored) // 2
        self._stride = 2 * self.reach + 1
        # The cells of each colour lie in start:stop, with walls on both sides.
        self.start = _round_up(self.reach + 1, _CACHE_LINE)
        self.stop = self.start + (self.rows * self._stride + 1) // 2
        # Blocks divide that range. A cell's neighbours are in its own block or an adjacent one.
        self.block = _round_up(max(self.reach + 1, _SMALLEST_BLOCK), _VECTOR_STEP)
        self.blocks = -(-(self.stop - self.start) // self.block)
        self._length = 2 * self.start + self.blocks * self.block
        self.is_wall = self.split(np.ones(fold.shape, bool)) == 0
        ghosts, sources = self._ghosts(fold)
        self.ghosts, self.sources = ghosts[np.argsort(sources)], np.sort(sources)
        # Where the ghosts of each block's cells begin: red blocks, black blocks, and then the end.
        corners = np.add.outer([0, self._length], self.start + self.block * np.arange(self.blocks))
        self.first_ghost = np.append(np.searchsorted(self.sources, corners), len(sources))

    def zeros(self, dtype: DTypeLike) -> Array:
        """Return a new array whose blocks start on cache lines."""
        size = 2 * self._length * np.dtype(dtype).itemsize
        memory = np.zeros(size + _CACHE_LINE, np.uint8)
        offset = -memory.ctypes.data % _CACHE_LINE
        return memory[offset : offset + size].view(dtype).reshape(2, -1)

    def split(self, grid: Array) -> Array:
        """Return the grid in this layout, with zeros in the walls."""
        slots = np.zeros((self._length, 2), grid.dtype)
        self._grid_in(slots)[:] = grid
        colours = self.zeros(grid.dtype)
        colours[:] = slots.T
        return colours

    def join(self, colours: Array) -> Array:
        """Undo `split`."""
        return self._grid_in(np.stack(tuple(colours), axis=1))

    def _grid_in(self, slots: Array) -> Array:
        flat = slots[self.start :].reshape(-1)[: self.rows * self._stride]
        return flat.reshape(self.rows, self._stride)[:, : self.cols]

    def _ghosts(self, fold: Fold) -> tuple[Array, Array]:
        """Return the flat indices of the walls that mirror a cell, and of those cells."""
        rows, cols = np.arange(self.rows), np.arange(self.cols)
        ghosts, sources = [rows[:0]], [rows[:0]]
        if fold.rows.ghost_source is not None:
            ghosts.append(self.rows * self._stride + cols)
            sources.append(fold.rows.ghost_source * self._stride + cols)
        if fold.cols.ghost_source is not None:
            ghosts.append(rows * self._stride + self.cols)
            sources.append(rows * self._stride + fold.cols.ghost_source)
        return self._index(np.concatenate(ghosts)), self._index(np.concatenate(sources))

    def _index(self, slots: Array) -> Array:
        index: Array = slots % 2 * self._length + self.start + slots // 2
        return index


def _round_up(number: int, step: int) -> int:
    return -(-number // step) * step
