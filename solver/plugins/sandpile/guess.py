"""Guess an odometer from the solution of the same problem at half the size.

The density of a stable pile hardly depends on the scale. So enlarge the half-size result, and ask
Poisson's equation for the topplings that turn the real start into that density. Nothing here has
to be right: a poor guess costs time, and `least_action` corrects it.

Sines are the eigenvectors of the second difference. So a sine transform of each row turns Poisson's
equation into one tridiagonal system down each column, which the Thomas algorithm solves.

Every array is a folded grid, indexed [row, column].
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from solver.core.workers import worker_count
from solver.plugins.sandpile.arrays import Array
from solver.plugins.sandpile.fold import Axis, Fold

_TRUSTED_FLOAT = 2.0**32  # rounding errors in a larger solution reach whole topplings
_CELLS_AT_ONCE = 1 << 15  # the transform's scratch space stays in the cache


def halved(fold: Fold) -> Fold:
    return Fold(*map(_halved_axis, fold))


def _halved_axis(axis: Axis) -> Axis:
    length = (axis.length - 1) // 2
    if axis.mirrored and length % 2 != axis.length % 2:
        length += 1  # a pile on the mirror line stays on it
    return Axis(length, axis.mirrored)


def shrink(heights: Array, fold: Fold, small: Fold) -> Array:
    """Return whole heights on the small grid, with the same local density.

    Fractions round at random. Orderly rounding would turn a noisy grid into a pattern, and
    patterns stabilise at densities of their own.
    """
    density = resample(heights, fold, small)
    noise = np.random.default_rng(small.rows.length).uniform(0.001, 0.999, small.shape)
    return np.floor(density + noise).astype(np.int64)


def odometer_towards(density: Array, heights: Array, fold: Fold) -> Array:
    """Return whole topplings, perhaps negative, that take `heights` close to `density`."""
    odometer = _whole(solve_poisson(heights - density, fold))
    if np.abs(odometer).max() > _TRUSTED_FLOAT:
        odometer += _whole(solve_poisson(fold.toppled(heights, odometer) - density, fold))
    return odometer


def _whole(values: Array) -> Array:
    return np.rint(values, out=values).astype(np.int64)


def resample(values: Array, source: Fold, target: Fold) -> Array:
    """Return the mean of `values` over each cell of another grid, with their edges aligned."""
    steps = [(0, source.rows, target.rows), (1, source.cols, target.cols)]
    if target.rows.length > source.rows.length:
        steps.reverse()  # picking columns is the slower step, so it gets the smaller array
    values = values.astype(float)
    for axis, old, new in steps:
        values = _resample_along(values, axis, old, new)
    return values


def _resample_along(values: Array, axis: int, source: Axis, target: Axis) -> Array:
    # Grains vanish at the centres of the cells just outside, so a grid spans length + 1.
    scale = (source.length + 1) / (target.length + 1)
    edges = (np.arange(target.kept + 1) + 0.5) * scale - 0.5
    low, high = edges[:-1], edges[1:]
    kept_line = source.unfold(np.arange(source.kept), 0)
    shape = (target.kept, values.shape[1]) if axis == 0 else (len(values), target.kept)
    result, part = np.zeros(shape), np.empty(shape)
    for offset in range(int(scale) + 2):
        line = np.floor(low) + offset
        share = (np.minimum(high, line + 1) - np.maximum(low, line)).clip(0) / scale
        values.take(kept_line.take(line.astype(int), mode="clip"), axis, part, mode="clip")
        part *= np.expand_dims(share, 1 - axis)
        result += part
    return result


def solve_poisson(sand: Array, fold: Fold) -> Array:
    """Overwrite `sand` with the real u for which 4u less its four neighbours is that sand."""
    cols = fold.cols
    # Only the odd sines are symmetric about the middle.
    modes = slice(None, None, 2 if cols.mirrored else 1)
    half_waves = np.arange(1, cols.length + 1)[modes]
    diagonal = 2 + 4 * np.sin(np.pi * half_waves / (2 * (cols.length + 1))) ** 2
    step = max(1, _CELLS_AT_ONCE // cols.length)
    slabs = [sand[start : start + step] for start in range(0, len(sand), step)]

    def to_sines(slab: Array) -> None:
        slab[:] = _sine_transform(cols.unfold(slab, 1))[:, modes]

    def from_sines(slab: Array) -> None:
        spectrum = np.zeros((len(slab), cols.length))
        spectrum[:, modes] = slab
        slab[:] = _sine_transform(spectrum)[:, : cols.kept]

    with ThreadPoolExecutor(worker_count()) as pool:
        each = pool.map if len(slabs) > 2 else map
        list(each(to_sines, slabs))
        _solve_columns(sand, diagonal, fold.rows)
        list(each(from_sines, slabs))
    sand *= 2 / (cols.length + 1)
    return sand


def _sine_transform(rows: Array) -> Array:
    """Return the DST-I of each row. NumPy does it in less time than SciPy takes to import."""
    length = rows.shape[1]
    padded = np.zeros((len(rows), 2 * (length + 1)))
    padded[:, 1 : length + 1] = rows
    return -np.fft.rfft(padded).imag[:, 1 : length + 1]


def _solve_columns(values: Array, diagonal: Array, rows: Axis) -> None:
    """In place, solve `diagonal * u[i] - u[i - 1] - u[i + 1] = values[i]` down each column."""
    last = rows.kept - 1
    inverse = np.empty_like(values)
    above = pivot = np.zeros_like(diagonal)
    for i, row in enumerate(values):
        # The ghost below the last row is that row again, or the one above it.
        ghost = rows.ghost_source if i == last else None
        own, upper = ghost == i, 1 + (ghost == i - 1)
        inverse[i] = pivot = 1 / (diagonal - own - upper * pivot)
        row[:] = above = (row + upper * above) * pivot
    for i in range(last - 1, -1, -1):
        values[i] += inverse[i] * values[i + 1]
