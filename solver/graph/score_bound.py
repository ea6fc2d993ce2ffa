"""The problem of scoring most within a budget, and a bound on it from counts of towers alone."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from solver.graph.model import FloatArray

ScoringRule = Callable[[int, int], int]
"""What a signal scores, from the counts of correct towers at the signal before and at this one.

Before the first signal, every tower counts as correct.
"""


@dataclass(frozen=True)
class BudgetedProblem:
    """A round in which the robot may leave towers wrong, to score the most within a budget.

    For each generation the robot makes any moves that it likes, and then *signals*. A tower is
    *correct* if it then stands on a cell of that generation's arrangement. If nothing has changed
    since the last signal, no tower counts as correct.
    """

    arrangements: Sequence[int]
    """How the towers stand at first, and then what each generation should be."""
    start: int
    """The robot's first pose."""
    budget: int
    """The most that all the trips and signals may cost. It is less than INFINITE_COST."""
    signal_cost: int
    points: ScoringRule

    @property
    def towers(self) -> int:
        return self.arrangements[0].bit_count()

    @property
    def generations(self) -> int:
        return len(self.arrangements) - 1

    def count_correct(self, generation: int, occupied: int, last_signalled: int | None) -> int:
        if occupied == last_signalled:
            return 0
        return (occupied & self.arrangements[generation]).bit_count()

    def score(self, signalled: Sequence[int]) -> int:
        """Return the score of a route that has these arrangements at its signals."""
        generations = range(1, len(self.arrangements))
        correct = list(map(self.count_correct, generations, signalled, [None, *signalled]))
        return sum(map(self.points, [self.towers, *correct], correct))


class ScoreBound:
    """Tells what can still be scored for a budget, if only the counts of correct towers matter.

    `cost(generation, correct_before, correct_now)` prices the moves of a generation, and may be
    infinite. If it never overestimates, the result is an upper bound on any route's score. If it
    gives typical costs, the result is an estimate that can guide a search.
    """

    def __init__(self, problem: BudgetedProblem, cost: Callable[[int, int, int], float]) -> None:
        counts = range(problem.towers + 1)
        top_score = problem.generations * problem.points(problem.towers, problem.towers)
        scores = np.arange(top_score + 1)

        # This is a knapsack problem, solved from the last generation back. To stop scores nothing,
        # and costs nothing.
        self._least = np.full((problem.generations + 1, len(counts), len(scores)), math.inf)
        """By signals given, towers correct at the last, and s: the least cost of s more points."""
        self._least[:, :, 0] = 0
        for generation in range(problem.generations, 0, -1):
            least, later = self._least[generation - 1], self._least[generation]
            for before in counts:
                for now in counts:
                    still_needed = np.maximum(scores - problem.points(before, now), 0)
                    total = later[now, still_needed] + cost(generation, before, now)
                    least[before] = np.minimum(least[before], total + problem.signal_cost)

    def best_score(self, signals: int, correct: int, budget: float) -> int:
        """Return the most that can be added, after so many signals and so many towers correct."""
        return int(self._least[signals, correct].searchsorted(budget, "right")) - 1

    def smooth_scores(self, signals: int, correct: int, budgets: FloatArray) -> FloatArray:
        """Return `best_score` for many budgets, interpolated so that any saving shows."""
        least = self._least[signals, correct]
        scores = np.flatnonzero(least < np.append(least[1:], math.inf))  # the best for each cost
        return np.asarray(np.interp(budgets, least[scores], scores, left=-math.inf))
