"""All the trips from one stage of a change to the next, and Bellman's step back over them.

A table of costs has three axes: the state, which of the standing pieces that this change moves
are turned (a bit each, the lowest place first), and any cases that the change merely passes on.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solver.core import machine_code
from solver.graph.mover import INFINITE_COST, Numbers

_SIGNATURE = ("int32*",) * 2 + ("int8*",) * 2 + ("int64*",) * 3 + ("int64",) * 5


@dataclass(frozen=True)
class Layer:
    """Each array has an item for each trip."""

    lifting: bool
    origins: NDArray[np.int32]
    goals: NDArray[np.int32]
    costs: Numbers
    bits: NDArray[np.int8]
    """The moved piece's bit, in the stage in which it stands."""
    turned: NDArray[np.int8]

    def back(self, onward: Numbers, states: int, ways: int) -> Numbers:
        """The costs to finish before these trips. A piece can stand in `ways` ways: 1 or 2."""
        _, patterns, cases = onward.shape
        earlier = patterns * ways if self.lifting else patterns // ways
        least = np.full((states, earlier, cases), INFINITE_COST)
        trips = self.origins, self.goals, self.bits, self.turned, self.costs
        relax = machine_code.load(_relax, _SIGNATURE)
        relax(*trips, onward, least, len(self.costs), earlier, patterns, cases, self.lifting)
        return least

    def best(self, state: int, pattern: int, onward: Numbers) -> tuple[int, int]:
        """The state and the pattern after the first of the cheapest trips from these."""
        [trips] = np.nonzero(self.origins == state)
        bits, turned = self.bits[trips].astype(np.int64), self.turned[trips]
        below, above = pattern & ((1 << bits) - 1), pattern >> bits
        if self.lifting:
            patterns, allowed = above >> 1 << bits | below, above & 1 == turned
        else:
            patterns, allowed = (above << 1 | turned) << bits | below, np.True_
        totals = self.costs[trips] + onward[self.goals[trips], patterns, 0]
        chosen = np.where(allowed, totals, INFINITE_COST).argmin()
        return int(self.goals[trips[chosen]]), int(patterns[chosen])


def _relax(
    origins: Any,
    goals: Any,
    bits: Any,
    turned: Any,
    costs: Any,
    onward: Any,
    least: Any,
    trips: int,
    origin_patterns: int,
    goal_patterns: int,
    cases: int,
    lifting: int,
) -> None:
    for trip in range(trips):
        # Patterns that agree above the moved piece's bit lie together, in a block.
        block, cost = cases << bits[trip], costs[trip]
        for above in range(min(origin_patterns, goal_patterns) >> bits[trip]):
            standing = 2 * above + turned[trip]
            to = origins[trip] * origin_patterns * cases + block * (standing if lifting else above)
            source = goals[trip] * goal_patterns * cases + block * (above if lifting else standing)
            for offset in range(block):
                least[to + offset] = min(least[to + offset], onward[source + offset] + cost)
