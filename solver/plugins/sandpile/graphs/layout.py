"""Places for a graph's vertices, such that distances on the page follow those in the graph."""

from contextlib import suppress

import numpy as np

from solver.plugins.sandpile.arrays import Array
from solver.plugins.sandpile.graphs.network import Network, adjacency_lists, distances

_BUSIEST_SINK = 8  # neighbours. A sink all round a lattice would draw it up like a purse.
_REFINED_VERTICES = 400
_PIVOTS, _REFINEMENTS = 16, 150
_CLOSEST = 0.75  # of an edge's length


def positions(network: Network) -> Array:
    """An x and a y for each vertex, and then for the sink if it is to be drawn.

    `given` positions, in that order and with y upwards, are used if every vertex has one.
    """
    for count in (network.size + 1, network.size):
        with suppress(TypeError, ValueError):
            points = np.array(network.positions[:count], float)
            if points.shape == (count, 2) and np.isfinite(points).all():
                upright: Array = points * (1, -1)
                return upright
    at_sink = (network.edges == network.size).any(axis=1)
    if len(np.unique(network.edges[at_sink])) > _BUSIEST_SINK + 1:
        inner = _undirected(network.edges[~at_sink], network.size)
        if distances(*inner, 0).min() == 0:
            return _laid_out(*inner)
    return _laid_out(*_undirected(network.edges, network.size + 1))


def _undirected(edges: Array, count: int) -> tuple[Array, Array]:
    return adjacency_lists(edges.ravel(), edges[:, ::-1].ravel(), count)


def _laid_out(first: Array, targets: Array) -> Array:
    count = len(first) - 1
    if count <= _REFINED_VERTICES:
        apart = np.array([distances(first, targets, vertex) for vertex in range(count)])
        return _squared_up(_parted(_refined(_scaled(apart), apart)))
    rows = [distances(first, targets, 0)]
    while len(rows) <= _PIVOTS:  # each is as far as can be from those before it
        rows.append(distances(first, targets, int(np.min(rows, axis=0).argmax())))
    return _squared_up(_scaled(np.array(rows)))


def _scaled(apart: Array) -> Array:
    """Classical scaling, from the distances of some or all of the vertices (Brandes and Pich)."""
    squares = apart.astype(float) ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    _, strengths, axes = np.linalg.svd(squares, full_matrices=False)
    points: Array = axes[:2].T * np.sqrt(strengths[:2])
    return points


def _refined(points: Array, apart: Array) -> Array:
    """Stress majorisation. The jitter parts vertices that the scaling put in one place."""
    points = points + np.random.default_rng(0).normal(0, 0.05, points.shape)
    weights = np.divide(1, apart**2, out=np.zeros(apart.shape), where=apart > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, 1e-9, hermitian=True)
    for _ in range(_REFINEMENTS):
        spots = points @ (1, 1j)
        push = weights * apart / np.abs(spots[:, None] - spots).clip(1e-9)
        points = inverse @ (push.sum(axis=1, keepdims=True) * points - push @ points)
    return points


def _parted(points: Array) -> Array:
    """A graph that is not flat has vertices on top of each other, until they are pushed apart."""
    spots = points @ (1, 1j)
    for _ in range(_REFINEMENTS):
        away = spots[:, None] - spots
        if not (push := (_CLOSEST / np.abs(away).clip(1e-9) - 1).clip(0) * away).any():
            break
        spots += push.sum(axis=1) / 4
    return np.stack([spots.real, spots.imag], axis=1)


def _squared_up(points: Array) -> Array:
    """Turned to fit the smallest box, with its longer side level."""
    spots = points @ (1, 1j)
    turns = np.exp(1j * np.radians(np.arange(0, 90, 0.5)))
    spots *= min(turns, key=lambda turn: np.ptp((spots * turn).real) * np.ptp((spots * turn).imag))
    points = np.stack([spots.real, spots.imag], axis=1)
    return points if np.ptp(spots.real) >= np.ptp(spots.imag) else points[:, ::-1]
