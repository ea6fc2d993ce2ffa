"""A graph with a sink, checked, and numbered for the engine.

An undirected edge is an *arc* each way, and a loop is one arc. A toppling vertex sends a grain
along each of its arcs, so its *degree* is their number.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from solver.core.errors import InputError, quoted
from solver.core.limits import check_limit
from solver.plugins.sandpile import arrays
from solver.plugins.sandpile.arrays import Array

MAX_VERTICES = 2**20
MAX_EDGES = 2**23


def check_size(vertices: int, edges: int) -> None:
    check_limit(vertices, MAX_VERTICES, "vertices")
    check_limit(edges, MAX_EDGES, "edges")


class Network:
    """Vertices are numbered in their given order, but for the sink, which comes last."""

    def __init__(
        self,
        vertices: Iterable[Hashable],
        edges: Sequence[Sequence[Hashable]],
        sink: Hashable,
        *,
        directed: bool,
    ) -> None:
        self.names = [name for name in vertices if name != sink]
        self.sink, self.directed, self.size = sink, directed, len(self.names)
        check_size(self.size + 1, len(edges))
        if not self.names:
            raise InputError("the graph has no vertex but the sink")
        self._numbers = {name: number for number, name in enumerate([*self.names, sink])}
        ends = map(self._numbers.__getitem__, chain.from_iterable(edges))
        self.edges = np.fromiter(ends, np.uint32, 2 * len(edges)).reshape(-1, 2)

        tails, heads = self.arcs()
        self.distance_to_sink = distances(*adjacency_lists(heads, tails, self.size + 1), self.size)
        self._refuse_traps()
        self.degree = np.bincount(tails, minlength=self.size)
        self.outflow = np.bincount(tails[tails != heads], minlength=self.size)
        """The grains that leave a vertex when it topples: its degree, less its loops."""
        inner = (tails != heads) & (heads != self.size)
        self.first, self.targets = adjacency_lists(tails[inner], heads[inner], self.size)
        """Vertex v sends a grain to each of `targets[first[v]:first[v + 1]]`."""

    def arcs(self) -> tuple[Array, Array]:
        """The tail and the head of each arc. None leaves the sink."""
        arcs = self.edges
        if not self.directed:
            arcs = np.concatenate([arcs, arcs[arcs[:, 0] != arcs[:, 1], ::-1]])
        tails, heads = arcs[arcs[:, 0] != self.size].T
        return tails, heads

    @property
    def matrix(self) -> tuple[Array, Array, Array]:
        """The Laplacian as the kernels take it."""
        return self.first, self.targets, self.outflow

    @cached_property
    def sources(self) -> Array:
        """The vertex that sends to each of `targets`."""
        return np.arange(self.size, dtype=np.uint32).repeat(np.diff(self.first))

    def laplacian(self, odometer: Array) -> Array:
        """What each vertex loses, on balance, if all topple this often, legally or not."""
        lost: Array = self.outflow * odometer
        np.subtract.at(lost, self.targets, odometer.repeat(np.diff(self.first)))
        return lost

    def heights(self, grains: Mapping[Any, object]) -> Array:
        """The grains by vertex number. A vertex that is left out has none."""
        heights = [0] * self.size
        for name, count in grains.items():
            number = self._numbers.get(name)
            if number is None:
                raise InputError(
                    f"there are grains on {vertex_repr(name)}, {not_a_vertex(name, self._numbers)}"
                )
            if not (type(count) is int or arrays.is_whole(count)):
                raise InputError(
                    f"{quoted(count)} on {vertex_repr(name)} is not an exact whole number"
                )
            if (whole := int(count)) < 0:  # type: ignore[call-overload]
                raise InputError(
                    f"{vertex_repr(name)} has negative grains; a vertex holds 0 or more"
                )
            if number < self.size:
                heights[number] = whole
            elif whole:
                raise InputError(
                    f"there are grains on the sink {vertex_repr(name)}, which holds none"
                )
        return np.array(heights, object if max(heights) >> 62 else np.int64)

    def by_name(self, values: Array) -> dict[Any, int]:
        return dict(zip(self.names, values.tolist(), strict=True))

    def _refuse_traps(self) -> None:
        """Sand that cannot reach the sink might topple for ever."""
        trapped = np.flatnonzero(self.distance_to_sink < 0)
        if len(trapped):
            others = f", nor can {len(trapped) - 1:,} more" if len(trapped) > 1 else ""
            raise InputError(
                f"the vertex {vertex_repr(self.names[trapped[0]])} cannot reach the sink "
                f"{vertex_repr(self.sink)}{others}; add an edge that leads there"
            )


def distances(first: Array, targets: Array, start: int) -> Array:
    """The fewest arcs from `start` to each vertex, or -1."""
    bounds, heads = first.tolist(), targets.data
    steps = [-1] * (len(bounds) - 1)
    steps[start], reached = 0, [start]
    for vertex in reached:
        further = steps[vertex] + 1
        for near in heads[bounds[vertex] : bounds[vertex + 1]]:
            if steps[near] < 0:
                steps[near] = further
                reached.append(near)
    return np.array(steps)


def vertex_repr(name: object) -> str:
    """A vertex for a message, such that 1 and '1' differ."""
    text = repr(name)
    return text if len(text) <= 40 else f"{text[:37]}..."


def not_a_vertex(name: object, vertices: Iterable[Hashable]) -> str:
    """The end of a message about an unknown vertex, with one that it may have been meant for."""
    wanted = str(name).strip().casefold()
    alike = [vertex for vertex in vertices if str(vertex).strip().casefold() == wanted]
    return "which is no vertex of the graph" + (
        f"; did you mean {vertex_repr(alike[0])}?" if alike else ""
    )


def adjacency_lists(tails: Array, heads: Array, count: int) -> tuple[Array, Array]:
    first = np.append(0, np.bincount(tails, minlength=count).cumsum())
    return first, heads[np.argsort(tails, kind="stable")]
