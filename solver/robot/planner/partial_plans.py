"""The best score that can be found for a round that overruns or is blocked, and a bound on it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from solver.graph import (
    INFINITE_COST,
    Beam,
    BudgetedProblem,
    Router,
    ScoreBound,
    TripCostCache,
    occupancy,
)
from solver.robot.planner.lattice import TICKS_PER_SECOND
from solver.robot.planner.step_builder import Draft, StepBuilder
from solver.robot.planner.trips import Trips
from solver.robot.steps import BEEP, GRAB

Earns = Callable[[int, int], int]
"""What a beep earns, from the towers that were right at the beep before (at first, all) and now."""

# The moves that are left out are the dearest, so the rest take less than a whole round's average.
PACES = (0.85, 0.7, 1.0, 0.55)
_MOVES_TO_SPARE = 4  # with time for these, the pace does not matter


class PartialPlanner:
    def __init__(self, trips: Trips, router: Router, drafter: StepBuilder) -> None:
        self._router, self._drafter, self._lattice = router, drafter, trips.lattice
        self._fares = TripCostCache(trips)

    def brief(
        self, series: Sequence[int], start: int, limit_s: float, earns: Earns
    ) -> BudgetedProblem:
        budget = int(min(limit_s * TICKS_PER_SECOND, INFINITE_COST - 1))
        return BudgetedProblem(series, start, budget, self._lattice.ticks(BEEP), earns)

    def drafts(self, brief: BudgetedProblem, bound: int) -> Iterator[Draft]:
        """Good rounds that fit. One is no worse than the most whole generations that do."""
        blocked = self._router.cost(brief.series, brief.start) >= INFINITE_COST
        opening = [
            leg.real_states()
            for leg in self._router.route(self._whole_part(brief), brief.start) or ()
        ]
        typical, limit_s = self._typical_moves(brief.series), brief.budget / TICKS_PER_SECOND
        most = 0
        for pace in PACES:
            while True:
                beam = Beam(self._fares, brief, [pace * each for each in typical])
                attempt = beam.best(opening, detours=blocked)
                if (draft := self._drafter.of_states(attempt.legs())).seconds <= limit_s:
                    break
                # Squaring stops are added afterwards, so leave them time and search again.
                over = math.ceil((draft.seconds - limit_s) * TICKS_PER_SECOND)
                brief = replace(brief, budget=attempt.cost - over)
            most = max(most, attempt.earned)
            yield self._polished(brief, draft) if attempt.earned == most else draft
            has_time = attempt.cost + _MOVES_TO_SPARE * max(typical) < brief.budget
            if most >= bound or (blocked and has_time):
                return

    def _polished(self, brief: BudgetedProblem, draft: Draft) -> Draft:
        """The quickest way to show the same arrangements."""
        legs = self._router.route([brief.series[0], *draft.shown], brief.start)
        exact = self._drafter.of_route(legs) if legs else draft
        return min(draft, exact, key=lambda each: each.seconds)

    def bound(self, brief: BudgetedProblem) -> int:
        """No round on this lattice earns more, unless it parks a tower where it need not."""
        series = brief.series
        fixed = sum(1 << cell for cell, docks in enumerate(self._lattice.docks) if not docks)
        grab = self._lattice.ticks(GRAB)
        fetch, carry = self._shortest_trips

        def least(index: int, before: int, now: int) -> float:
            old, new = series[index - 1 : index + 1]
            stuck = (series[0] ^ new) & fixed
            if now > brief.pieces - max((stuck & new).bit_count(), (stuck & ~new).bit_count()):
                return math.inf
            whole = before == now == brief.pieces and self._router.tries_everything((old, new))
            if whole and (exact := self._router.least_cost(old, new)) < INFINITE_COST:
                return exact
            # Every wrong tower may happen to stand on a cell that is wanted next.
            moves = now - (old & new).bit_count() - (brief.pieces - before)
            return moves * carry + (moves - 1) * fetch + grab if moves > 0 else 0

        most = ScoreBound(brief, least).most(0, brief.pieces, brief.budget)
        beeps = (len(series) - 1) * brief.showing
        overruns = brief.budget - beeps < self._router.cost(series, brief.start) < INFINITE_COST
        if overruns and self._router.tries_everything(series):
            return min(most, (len(series) - 1) * brief.earns(brief.pieces, brief.pieces) - 1)
        return most

    def _whole_part(self, brief: BudgetedProblem) -> Sequence[int]:
        """The longest beginning of the series that fits."""
        fits, fails = 0, len(brief.series)
        while fails - fits > 1:
            middle = (fits + fails) // 2
            cost = (
                self._router.cost(brief.series[: middle + 1], brief.start) + middle * brief.showing
            )
            fits, fails = (middle, fails) if cost <= brief.budget else (fits, middle)
        return brief.series[: fits + 1]

    def _typical_moves(self, series: Sequence[int]) -> list[float]:
        """The ticks that a move takes in each change, by the generation that it builds."""
        known = {
            index: cost / (before & ~after).bit_count()
            for index, (before, after) in enumerate(pairwise(series), 1)
            if 0 < (cost := self._router.least_cost(before, after)) < INFINITE_COST
        }
        usual = max(known.values(), default=2 * min(sum(self._shortest_trips), INFINITE_COST >> 20))
        return [known.get(index, usual) for index in range(len(series))]

    @cached_property
    def _shortest_trips(self) -> tuple[int, int]:
        """The quickest fetch and the quickest carry from one cell to another, with nothing near."""
        docks, cells = self._fares.docks, self._fares.places
        elsewhere, everywhere = cells[:, None] != cells, self._lattice.table.cells
        just_placed = occupancy([1 << cell for cell in cells.tolist()], len(everywhere))
        fetch, carry = (
            self._fares.mover.costs(standing, docks, docks, elsewhere, loaded=loaded)
            for standing, loaded in ((just_placed, False), (np.zeros_like(just_placed), True))
        )
        return int(fetch.min(initial=INFINITE_COST)), int(carry.min(initial=INFINITE_COST))
