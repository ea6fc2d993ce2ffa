"""Plain toppling, written apart from the engine, to judge it."""

import numpy as np

KNOWN = [
    ([[0, 1, 0], [2, 4, 0], [0, 0, 3]], [[0, 2, 0], [3, 0, 1], [0, 1, 3]]),
    ([[1, 2, 3], [4, 5, 6], [7, 8, 9]], [[0, 3, 3], [3, 3, 2], [1, 2, 0]]),
    ([[2, 5, 4], [8, 6, 4], [1, 2, 3]], [[3, 3, 0], [1, 2, 2], [1, 3, 2]]),
    ([[0, 0, 2], [1, 3, 3], [0, 0, 0]], [[0, 0, 2], [1, 3, 3], [0, 0, 0]]),
    ([[9, 9, 9], [9, 9, 9], [9, 9, 9]], [[1, 3, 1], [3, 1, 3], [1, 3, 1]]),
    ([[4, 5], [2, 3]], [[2, 3], [0, 1]]),
    ([[2, 3, 5], [2, 2, 0]], [[3, 0, 2], [2, 3, 1]]),
    ([[7]], [[3]]),
]


def one_at_a_time(rows):
    """The stable grid, the odometer and the grains lost, by single topplings of single cells."""
    grid = {(r, c): int(value) for r, row in enumerate(rows) for c, value in enumerate(row)}
    odometer, lost = dict.fromkeys(grid, 0), 0
    waiting = list(grid)
    while waiting:
        r, c = cell = waiting.pop()
        while grid[cell] >= 4:
            grid[cell] -= 4
            odometer[cell] += 1
            for near in (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):
                if near not in grid:
                    lost += 1
                    continue
                grid[near] += 1
                if grid[near] == 4:
                    waiting.append(near)

    def as_rows(cells):
        return [[cells[r, c] for c in range(len(row))] for r, row in enumerate(rows)]

    return as_rows(grid), as_rows(odometer), lost


def in_rounds(grid):
    """The stable grid and the odometer, for grids too large to topple one cell at a time."""
    grid = np.array(grid, object if np.max(grid) >= 2**40 else np.int64)
    odometer, framed = np.zeros_like(grid), np.zeros(np.add(grid.shape, 2), grid.dtype)
    while grid.max() >= 4:
        framed[1:-1, 1:-1] = falls = grid // 4
        grid += framed[:-2, 1:-1] + framed[2:, 1:-1] + framed[1:-1, :-2] + framed[1:-1, 2:]
        grid -= 4 * falls
        odometer += falls
    return grid, odometer


def mirrored(grid, rows, cols):
    """The grid made symmetric top to bottom, left to right, or both."""
    if rows:
        grid = np.maximum(grid, grid[::-1])
    return np.maximum(grid, grid[:, ::-1]) if cols else grid
