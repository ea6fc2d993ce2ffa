"""The graph layer alone, with a mover that knows nothing of robots."""

import random
from itertools import pairwise, permutations

import pytest

from solver.graph import Router, Symmetry, Trip, places
from solver.graph.change import EVERY_ORDER_UP_TO

START = 0


class Ring:
    """Places on a ring. A trip costs its distance, and 3 for each piece that it passes."""

    def __init__(self, size, *, symmetric=True, unreachable=()):
        self.size, self.unreachable, self.priced = size, unreachable, 0
        maps = [
            tuple((turn + way * at) % size for at in range(size))
            for way in (1, -1)
            for turn in range(size)
        ]
        self.symmetries = [Symmetry(each, each) for each in maps[: None if symmetric else 1]]

    def cost(self, standing, origin, goal):
        def going(way):
            distance = (goal - origin) * way % self.size
            passed = [(origin + way * step) % self.size for step in range(1, distance)]
            return distance + 3 * sum(standing >> place & 1 for place in passed)

        return min(going(1), going(-1))

    def resting_stances(self, arrangement):
        return range(self.size)

    def hardest_first(self, some_places):
        return sorted(some_places)

    def fetches(self, arrangements, leaving, arriving):
        self.priced += 1
        return self._trips(arrangements, range(self.size), leaving, occupied=1)

    def carries(self, arrangements, leaving, arriving):
        return self._trips(arrangements, list(places(leaving)), arriving, occupied=0)

    def _trips(self, arrangements, origins, goals, occupied):
        for standing in arrangements:
            for goal in places(goals):
                if standing >> goal & 1 == occupied and goal not in self.unreachable:
                    for origin in origins:
                        yield Trip(standing, goal, origin, goal, self.cost(standing, origin, goal))


def by_every_permutation(ring, series, stance):
    if len(series) == 1:
        return 0
    before, after = series[:2]
    totals = []
    for sources in permutations(places(before & ~after)):
        for targets in permutations(places(after & ~before)):
            standing, at, total = before, stance, 0
            for place in (place for pair in zip(sources, targets, strict=True) for place in pair):
                total += ring.cost(standing, at, place)
                standing, at = standing ^ 1 << place, place
            totals.append(total + by_every_permutation(ring, series[1:], at))
    return min(totals)


def cost_of(ring, series, legs):
    """Follow the legs in the series' own frame, and check that they join up."""
    total, state = 0, (series[0], START)
    for (states, symmetry), target in zip(legs, series[1:], strict=True):
        assert states[0] == (symmetry.arrangement(state[0]), symmetry.stance[state[1]])
        assert states[-1][0] == symmetry.arrangement(target)
        total += sum(ring.cost(*origin, goal[1]) for origin, goal in pairwise(states))
        state = target, symmetry.stance.index(states[-1][1])
    return total


def random_series(seed):
    dice = random.Random(seed)
    return [sum(1 << place for place in dice.sample(range(9), 3)) for _ in range(4)]


@pytest.mark.parametrize("seed", range(25))
def test_the_route_is_the_cheapest_of_all_orders(seed):
    ring, series = Ring(9, symmetric=seed % 2), random_series(seed)
    router = Router(ring)
    best = by_every_permutation(ring, series, START)
    assert cost_of(ring, series, router.route(series, START)) == best
    assert router.tries_every_order(series)
    *_, last = router.explore(series, START)
    assert min(cost for (at, _), cost in last.cost.items() if at == series[-1]) == best


def test_a_route_does_not_depend_on_what_was_routed_before():
    ring = Ring(9)
    shared = Router(ring)
    for series in map(random_series, range(10)):
        assert shared.route(series, START) == Router(ring).route(series, START)


def test_symmetric_and_repeated_changes_are_priced_once():
    ring = Ring(9)
    router = Router(ring)
    router.route([0b011, 0b110, 0b011, 0b110], START)
    router.route([0b0110000, 0b1100000], START)
    assert ring.priced == 1


def test_no_route_where_a_piece_cannot_be_reached():
    router, series = Router(Ring(6, symmetric=False, unreachable={2})), [0b101, 0b110, 0b011, 0b101]
    assert router.route(series, START) is None
    assert len(list(router.explore(series, START))) == 2


def test_a_change_too_large_for_every_order_is_routed_but_not_proven():
    moves = EVERY_ORDER_UP_TO + 1
    ring, series = Ring(2 * moves, symmetric=False), [(1 << moves) - 1, (1 << moves) - 1 << moves]
    router = Router(ring)
    assert cost_of(ring, series, router.route(series, START)) >= 2 * moves
    assert not router.tries_every_order(series)
