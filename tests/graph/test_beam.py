import pytest

from solver.graph import Beam, BudgetedProblem, ScoreBound, TripCostCache
from tests.graph.ring import Ring, cheapest, most_earned, random_series


@pytest.mark.parametrize("seed", range(12))
def test_on_a_small_ring_the_beam_earns_the_most_that_can_be_earned(seed):
    ring, series = Ring(7, turning=seed % 2), random_series(seed, 7, 3, 4)
    brief = BudgetedProblem(series, 0, budget=cheapest(ring, series) * 2 // 3, showing=1, earns=min)
    attempt = Beam(TripCostCache(ring), brief, [5] * len(series)).best([], detours=False)
    assert attempt.cost <= brief.budget
    assert attempt.earned == brief.earned([leg[-1].standing for leg in attempt.legs()])
    assert attempt.earned == most_earned(ring, series, brief.budget, brief.showing)


def test_an_outlook_spends_its_budget_where_it_earns_most():
    brief = BudgetedProblem([0b0011, 0b1100, 0b0011], 0, budget=0, showing=1, earns=min)
    outlook = ScoreBound(brief, lambda index, before, now: 10 * now)
    assert [outlook.most(0, 2, budget) for budget in (10, 11, 21, 22, 32, 42)] == [0, 1, 2, 2, 3, 4]
