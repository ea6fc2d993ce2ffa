"""What can still be earned for a budget, judged from counts of pieces alone.

With costs that are typical, that guides a search. With costs that are least, it bounds any route.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]


@dataclass(frozen=True)
class BudgetedProblem:
    """Earn the most by showing something like each arrangement of a series after the first.

    To show the same arrangement twice running counts as having no piece right.
    """

    series: Sequence[int]
    start: int
    budget: int
    showing: int
    """What each showing costs."""
    earns: Callable[[int, int], int]
    """From the pieces that were right at the showing before (at first, all) and at this one."""

    @property
    def pieces(self) -> int:
        return self.series[0].bit_count()

    def earned(self, shown: Sequence[int]) -> int:
        rights = [
            0 if now == before else (now & wanted).bit_count()
            for before, now, wanted in zip([None, *shown], shown, self.series[1:], strict=False)
        ]
        return sum(map(self.earns, [self.pieces, *rights], rights))


class ScoreBound:
    """`cost(index, right before, right now)` prices a change, and may be infinite."""

    def __init__(self, brief: BudgetedProblem, cost: Callable[[int, int, int], float]) -> None:
        counts, changes = range(brief.pieces + 1), len(brief.series) - 1
        # For each number of pieces that are right, the least cost of earning at least each sum.
        least = np.full((len(counts), changes * brief.earns(counts[-1], counts[-1]) + 1), math.inf)
        least[:, 0] = 0
        self._least = [least]
        for index in range(changes, 0, -1):
            later, least = least, least.copy()
            least[:, 1:] = math.inf
            for before in counts:
                for now in counts:
                    rest = np.maximum(np.arange(least.shape[1]) - brief.earns(before, now), 0)
                    total = later[now, rest] + cost(index, before, now) + brief.showing
                    least[before] = np.minimum(least[before], total)
            self._least.insert(0, least)

    def most(self, shown: int, right: int, budget: float) -> int:
        """The most that is earned after `shown` showings."""
        return int(self._least[shown][right].searchsorted(budget, "right")) - 1

    def about(self, shown: int, right: int, budgets: Values) -> Values:
        """As `most`, but rising smoothly from one sum to the next."""
        least = self._least[shown][right]
        [sums] = np.nonzero(least < np.append(least[1:], math.inf))
        return np.asarray(np.interp(budgets, least[sums], sums, left=-math.inf))
