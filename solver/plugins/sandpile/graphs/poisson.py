"""Topplings that would shed given amounts of sand: the Laplacian's equation, in floating point.

Nothing here has to be right. A poor guess costs time, and the engine corrects it.
"""

import math
from collections.abc import Callable, Iterator
from itertools import islice, takewhile

import numpy as np

from solver.plugins.sandpile.arrays import Array
from solver.plugins.sandpile.graphs import kernel
from solver.plugins.sandpile.graphs.toppling import Toppler

Laplacian = Callable[[Array], Array]

_CLOSE_ENOUGH = 0.003  # of a degree: the sand that is misplaced on a typical vertex
_TRUSTED = 1e-7  # the share of an error that one pass can leave, for all its rounding
_BREAKDOWN = 1e-15  # a smaller cosine between two vectors is only rounding
_LARGEST = 2.0**61


def solve(sand: Array, toppler: Toppler) -> Array | None:
    """Whole topplings, perhaps negative; or None where none are found that fit in 64 bits."""
    network = toppler.network
    size, arcs = network.size, network.matrix
    scale = 1 / network.outflow

    def laplacian(falls: Array) -> Array:
        lost = np.zeros(size)
        toppler.run(kernel.laplacian, *arcs, falls, lost, size, steps=size + len(network.targets))
        toppler.on_burst()
        return lost

    # A path needs a step for each vertex. On a directed graph the search may never settle.
    improve, most_steps = (
        (_bicgstab, 50 * math.isqrt(size)) if network.directed else (_conjugate_gradients, 9 * size)
    )
    total = np.zeros(size, np.int64)
    with np.errstate(all="ignore"):
        while True:
            part, left = np.zeros(size), (sand - network.laplacian(total)).astype(float)
            tolerance = max(_CLOSE_ENOUGH, _TRUSTED * _typical(left * scale))
            errors = islice(improve(part, left, scale, laplacian), most_steps)
            settled = any(error <= tolerance for error in takewhile(math.isfinite, errors))
            if not settled or np.abs(part).max() * network.outflow.max() > _LARGEST:
                return None
            total += np.rint(part).astype(np.int64)
            if tolerance == _CLOSE_ENOUGH:
                return total


def _conjugate_gradients(
    falls: Array, left: Array, scale: Array, laplacian: Laplacian
) -> Iterator[float]:
    """Improve `falls` in place, and with it the sand `left` to shed. Each step gives its error."""
    direction, overlap = np.zeros(len(left)), 1.0
    while True:
        yield _typical(scaled := left * scale)
        earlier, overlap = overlap, left @ scaled
        direction *= overlap / earlier
        direction += scaled
        along = laplacian(direction)
        stride = overlap / (direction @ along)
        falls += stride * direction
        left -= stride * along


def _bicgstab(falls: Array, left: Array, scale: Array, laplacian: Laplacian) -> Iterator[float]:
    """The same by van der Vorst's method, which needs no symmetry but is less steady."""
    left *= scale
    shadow, direction, overlap = left, left, 0.0
    dice = np.random.default_rng(0)
    while True:
        yield (error := _typical(left))
        if abs(overlap) < _BREAKDOWN * error * len(left):  # start afresh from what has been found
            shadow = left / error + dice.normal(0, 0.1, len(left))
            direction, overlap = left.copy(), float(shadow @ left)
        along = laplacian(direction) * scale
        stride = overlap / (shadow @ along)
        falls += stride * direction
        left -= stride * along
        yield _typical(left)
        across = laplacian(left) * scale
        weight = (across @ left) / (across @ across)
        falls += weight * left
        left -= weight * across
        earlier, overlap = overlap, float(shadow @ left)
        direction -= weight * along
        direction *= overlap / earlier * stride / weight
        direction += left


def _typical(values: Array) -> float:
    return math.sqrt(values @ values / len(values))
