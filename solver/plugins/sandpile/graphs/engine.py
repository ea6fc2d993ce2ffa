"""Stabilising a graph exactly, and its recurrent piles.

As on a grid, values go in one digit at a time, and most of a long job is guessed and then corrected
by the least action principle. Both that proof and the burning test use the graph's *script*: the
fewest topplings, at least one for each vertex, after which no vertex has gained sand. On an
undirected graph it is one for each. On a directed graph it can be more (Speer).

Apply a guess g >= 0 and topple: the result is the least u >= g that leaves all stable. That u is
the true odometer if every vertex with g > 0 toppled its script again. For the true odometer plus
k scripts leaves all stable too. If u needed k >= 1 to lie below that, the lesser of u and the one
for k - 1 would also leave all stable, be >= g, and be less than u.
"""

import time
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from solver.core.terminal import Progress, no_progress
from solver.plugins.sandpile.arrays import Array, exact_sum
from solver.plugins.sandpile.graphs import kernel, poisson
from solver.plugins.sandpile.graphs.network import Network

_DIGIT_BITS = 32  # with at most 2**24 arcs, a digit has at most 2**56 grains in all
_SHORTEST_BURST, _LONGEST_BURST = 1 << 14, 1 << 25  # arcs; the longest is a tenth of a second
_SWEEPS_BEFORE_GUESSING = 16
_FINEST_STEP = (
    256  # a guess is lowered by enough to add at least 1/256 of its degree to each vertex
)
_TYPICAL_SECONDS = 5e-9  # for each arc, times the root of the vertices


@dataclass(frozen=True)
class GraphResult:
    heights: Array
    odometer: Array
    topplings: int
    lost: int


class GraphEngine:
    """Topples piles on one graph, and keeps what it learns about that graph."""

    def __init__(self, network: Network, progress: Progress = no_progress) -> None:
        self.network = network
        self.run = kernel.Runner()
        self._progress, self._digits, self._done, self._since = progress, 1, 0, time.monotonic()

    def stabilise(self, start: Array) -> GraphResult:
        """Topple heights that are 64-bit integers, or Python's in an array of objects."""
        self._digits = max(1, -(-int(start.max()).bit_length() // _DIGIT_BITS))
        heights = np.zeros(self.network.size, np.int64)
        odometer = np.zeros(self.network.size, np.int64 if self._digits == 1 else object)
        for done, place in enumerate(reversed(range(self._digits))):
            self._done, self._since = done, time.monotonic()
            digit = (start >> place * _DIGIT_BITS) & (1 << _DIGIT_BITS) - 1
            heights = (heights << _DIGIT_BITS) + digit.astype(np.int64)
            odometer = (odometer << _DIGIT_BITS) + self._stabilise_digit(heights)
        lost = exact_sum(start) - exact_sum(heights)
        return GraphResult(heights, odometer, exact_sum(odometer), lost)

    def identity(self) -> Array:
        """Twice the fullest stable pile, less what that settles to, is full and worth nothing."""
        twice_full = 2 * (self.network.degree - 1)
        return self.stabilise(twice_full - self.stabilise(twice_full).heights).heights

    def is_stable(self, heights: Array) -> bool:
        return bool((heights < self.network.degree).all())

    def is_recurrent(self, heights: Array) -> bool:
        """The burning test: undo the script, and a recurrent pile topples back to itself."""
        if not self.is_stable(heights):
            return False
        lit = heights.astype(np.int64) + self.network.laplacian(self._script).astype(np.int64)
        return np.array_equal(self.topple(lit), self._script)

    def topple(self, heights: Array, budget: float = np.inf) -> Array:
        """Topple legally, in place, until all is stable or the budget of arcs is spent.

        A negative height is a hole to be filled. The result is the odometer.
        """
        network = self.network
        arcs = network.first, network.targets, network.outflow
        queue = np.empty(1 << network.size.bit_length(), np.uint32)
        odometer = np.zeros(network.size, np.int64)
        heights -= network.degree
        while budget > 0 and len(unstable := np.flatnonzero(heights >= 0)):
            burst = int(min(budget, _LONGEST_BURST if self.run.compiled else _SHORTEST_BURST))
            queue[: len(unstable)] = unstable
            counts = np.zeros(network.size, np.int64)
            ring = queue, len(queue) - 1, len(unstable)
            self.run(kernel.topple, *arcs, heights, counts, *ring, burst, steps=burst)
            odometer = _sum(odometer, counts)
            budget -= burst
            self._tick()
        heights += network.degree
        return odometer

    def _stabilise_digit(self, heights: Array) -> Array:
        """Stabilise one digit in place, and give its odometer."""
        sweep = self.network.size + len(self.network.targets)
        odometer = self.topple(heights, max(_SHORTEST_BURST, _SWEEPS_BEFORE_GUESSING * sweep))
        if self.is_stable(heights):
            return odometer
        # Sand seldom settles thinner than half the degree, so this guess is mostly too high.
        start = self._guess(heights - self.network.degree + self.network.outflow / 2)
        if start is None or start.max() <= 0:
            return _sum(odometer, self.topple(heights))
        return _sum(odometer, self.correct(heights, start.clip(0)))

    def correct(self, heights: Array, start: Array) -> Array:
        """Turn any `start` >= 0 into the exact odometer, and the heights into the stable ones.

        Lowering the odometer in proportion to `_dome` sprinkles sand evenly. While the odometer
        is too high the sand lies thin, and little topples. So small steps down cost little, and
        only the last one sets off a great avalanche.
        """
        heights -= self.network.laplacian(start)
        odometer, share, lowered = start, 1 / _FINEST_STEP, 0.0
        while True:
            step = 2 * self._script + (share * self._dome).astype(np.int64)
            step = np.minimum(step, odometer).astype(np.int64)
            heights += self.network.laplacian(step)
            extra = self.topple(heights)
            proven = ((extra >= self._script) | (odometer == step)).all()
            odometer = _sum(odometer - step, extra)
            if proven:
                return odometer
            lowered += share
            share = min(1, max(share, lowered / 12))

    @cached_property
    def _script(self) -> Array:
        """Topple each vertex of the fullest stable pile once, and then all that must follow."""
        once = np.ones(self.network.size, np.int64)
        return _sum(once, self.topple(self.network.degree - 1 - self.network.laplacian(once)))

    @cached_property
    def _dome(self) -> Array:
        """About the topplings that take its degree in grains from every vertex."""
        dome = self._guess(self.network.outflow)
        return self._script if dome is None else dome.clip(0)

    def _guess(self, sand: Array) -> Array | None:
        return poisson.topplings_to_shed(sand, self.network, self.run, self._tick)

    def _tick(self) -> None:
        """The work in one digit is unknown until it ends, so a typical time stands in."""
        typical = _TYPICAL_SECONDS * (len(self.network.targets) + 1) * self.network.size**0.5
        spent = time.monotonic() - self._since
        self._progress(self._done + spent / (spent + typical), self._digits)


def _sum(first: Array, second: Array) -> Array:
    wide = int(first.max()) + int(second.max()) >= kernel.FULL_COUNT
    total: Array = (first.astype(object) if wide else first) + second
    return total
