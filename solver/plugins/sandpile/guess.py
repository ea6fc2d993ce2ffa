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
