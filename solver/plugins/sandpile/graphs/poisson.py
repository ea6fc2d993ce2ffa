"""Poisson's equation on a graph, by iteration: the topplings that remove given amounts of sand.

The solution is only a guess. A poor one costs time, and the engine corrects it. Every array has
one entry for each vertex but the sink.
"""

import math
from collections.abc import Iterator
from itertools import islice, takewhile

import numpy as np

from solver.plugins.sandpile.arrays import Array
from solver.plugins.sandpile.graphs import kernel
from solver.plugins.sandpile.graphs.network import adjacency_lists
from solver.plugins.sandpile.graphs.toppling import Toppler

_RELATIVE_ACCURACY = 1e-7  # rounding lets one pass cut the error to this share, and no further
_BREAKDOWN = 1e-15  # a smaller cosine between two vectors is only rounding
_LARGEST = 2.0**61


def solve(
    sand: Array, toppler: Toppler, tolerance: float, like: Array | None = None
) -> Array | None:
    """Return whole topplings, perhaps negative; or None if none are found that fit in 64 bits.

    `tolerance` is the sand that may be left on a typical vertex, as a share of its degree. The
    iteration starts from the best multiple of `like`, which may resemble the solution.
    """
    network, laplacian = toppler.network, _Laplacian(toppler)
    if network.directed:  # this method may never converge, so it is cut short
        iterate, most_steps = _bicgstab, 50 * math.isqrt(network.size)
    else:
        iterate, most_steps = _conjugate_gradients, 9 * network.size
    total = np.zeros(network.size, np.int64)
    with np.errstate(all="ignore"):
        if like is not None and (energy := like @ laplacian(like.astype(float))) > 0:
            start = like * (like.astype(float) @ sand / energy)
            if np.abs(start).max() * network.outflow.max() < _LARGEST:
                total += np.rint(start).astype(np.int64)
        while True:  # each pass solves for the exact residual of those before it
            solution = np.zeros(network.size)
            residual = (sand - network.laplacian(total)).astype(float)
            goal = max(tolerance, _RELATIVE_ACCURACY * _rms(residual * laplacian.scale))
            errors = islice(iterate(solution, residual, laplacian), most_steps)
            converged = any(error <= goal for error in takewhile(math.isfinite, errors))
            if not converged or np.abs(solution).max() * network.outflow.max() > _LARGEST:
                return None
            total += np.rint(solution).astype(np.int64)
            if goal == tolerance:
                return total


class _Laplacian:
    """Multiplies a vector of floats by the Laplacian."""

    def __init__(self, toppler: Toppler) -> None:
        self._toppler, network = toppler, toppler.network
        self._incoming = network.first, network.targets
        if network.directed:
            self._incoming = adjacency_lists(network.targets, network.sources, network.size)
        self.scale = 1 / network.outflow
        """Jacobi's preconditioner."""

    def __call__(self, topplings: Array) -> Array:
        network, lost = self._toppler.network, np.empty(len(topplings))
        arguments = *self._incoming, network.outflow, topplings, lost, network.size
        self._toppler.run(kernel.laplacian, *arguments, steps=network.size + len(network.targets))
        self._toppler.on_burst()
        return lost


def _conjugate_gradients(
    solution: Array, residual: Array, laplacian: _Laplacian
) -> Iterator[float]:
    """Improve the solution and its residual in place, and yield the error before each step."""
    direction, rho = np.zeros(len(residual)), 1.0
    while True:
        yield _rms(scaled := residual * laplacian.scale)
        last_rho, rho = rho, float(residual @ scaled)
        direction *= rho / last_rho
        direction += scaled
        image = laplacian(direction)
        alpha = rho / (direction @ image)
        solution += np.multiply(alpha, direction, out=scaled)
        residual -= np.multiply(alpha, image, out=image)


def _bicgstab(solution: Array, residual: Array, laplacian: _Laplacian) -> Iterator[float]:
    """Do the same by van der Vorst's method, which needs no symmetry but is less steady."""
    residual *= laplacian.scale
    shadow, direction, rho = residual, residual, 0.0
    random = np.random.default_rng(0)
    while True:
        yield (error := _rms(residual))
        if abs(rho) < _BREAKDOWN * error * len(residual):  # restart from what has been found
            shadow = residual / error + random.normal(0, 0.1, len(residual))
            direction, rho = residual.copy(), float(shadow @ residual)
        image = laplacian(direction) * laplacian.scale
        alpha = rho / (shadow @ image)
        solution += alpha * direction
        residual -= alpha * image
        yield _rms(residual)
        residual_image = laplacian(residual) * laplacian.scale
        omega = (residual_image @ residual) / (residual_image @ residual_image)
        solution += omega * residual
        residual -= omega * residual_image
        last_rho, rho = rho, float(shadow @ residual)
        direction -= omega * image
        direction *= rho / last_rho * alpha / omega
        direction += residual


def _rms(values: Array) -> float:
    return math.sqrt(values @ values / len(values))
