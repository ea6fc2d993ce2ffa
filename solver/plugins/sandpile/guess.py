"""Guess an odometer from the solution of the same problem at half the size.

The density of a stable pile hardly depends on the scale. So enlarge the half-size result, and ask
Poisson's equation for the topplings that turn the real start into that density. Nothing here has
to be right: a poor guess costs time, and `settle` corrects it.
"""

import numpy as np

from solver.plugins.sandpile.fold import Array, Axis, Fold
from solver.plugins.sandpile.poisson import topplings_to_shed

_TRUSTED_FLOAT = 2.0**32  # rounding errors in a larger solution reach whole topplings


def halved(fold: Fold) -> Fold:
    return Fold(*map(_halved_axis, fold))


def _halved_axis(axis: Axis) -> Axis:
    length = (axis.length - 1) // 2
    if axis.mirrored and length % 2 != axis.length % 2:
        length += 1  # a pile on the mirror line stays on it
    return Axis(length, axis.mirrored)


def shrink(heights: Array, fold: Fold, small: Fold) -> Array:
    """Whole heights on the small grid, with the same local density.

    Fractions round at random. Orderly rounding would turn a noisy grid into a pattern, and
    patterns settle at densities of their own.
    """
    density = resample(heights, fold, small)
    noise = np.random.default_rng(small.rows.length).uniform(0.001, 0.999, small.shape)
    return np.floor(density + noise).astype(np.int64)


def odometer_towards(density: Array, heights: Array, fold: Fold) -> Array:
    """Whole topplings, perhaps negative, that take `heights` close to `density`."""
    odometer = _whole(topplings_to_shed(heights - density, fold))
    if np.abs(odometer).max() > _TRUSTED_FLOAT:
        odometer += _whole(topplings_to_shed(fold.toppled(heights, odometer) - density, fold))
    return odometer


def _whole(values: Array) -> Array:
    return np.rint(values, out=values).astype(np.int64)


def resample(values: Array, source: Fold, target: Fold) -> Array:
    """The mean of `values` over each cell of another grid, with the edges of the two aligned."""
    values = _resample_rows(values.T, source.cols, target.cols).T
    return np.ascontiguousarray(_resample_rows(values, source.rows, target.rows))


def _resample_rows(values: Array, source: Axis, target: Axis) -> Array:
    # Grains vanish at the centres of the cells just outside, so a grid spans length + 1.
    scale = (source.length + 1) / (target.length + 1)
    edges = (np.arange(target.kept + 1) + 0.5) * scale - 0.5
    low, high = edges[:-1], edges[1:]
    rows = source.unfold(np.arange(source.kept), 0)
    result = np.zeros((target.kept, values.shape[1]))
    for offset in range(int(scale) + 2):
        row = np.floor(low) + offset
        share = (np.minimum(high, row + 1) - np.maximum(low, row)).clip(0) / scale
        result += share[:, None] * values[rows.take(row.astype(int), mode="clip")]
    return result
