"""A beam search for the most that a budget can earn, where a series cannot be followed exactly.

It makes one trip at a time, from every attempt in the beam, and keeps those with the best outlook.
An attempt may show its arrangement after any move, and so leave pieces wrong while that pays.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from solver.graph.mover import INFINITE_COST, Flags, Numbers, State, occupancy
from solver.graph.score_bound import BudgetedProblem, ScoreBound, Values
from solver.graph.trip_costs import TripCostCache

WIDTH = 96
_OF_ONE_ARRANGEMENT = 4  # more would crowd out the other orders
_DETOURS = 2  # in one change
_DETOURS_FROM = 4
_DETOUR_WIDTH = 400


class Attempt(NamedTuple):
    """The end of a route, which leads back through `earlier`."""

    state: State
    cost: int = 0
    turned: int = 0
    earned: int = 0
    right: int = 0
    """How many pieces counted as right at the last showing."""
    shown: int | None = None
    """The arrangement at the last showing."""
    earlier: "Attempt | None" = None

    def legs(self) -> list[list[State]]:
        """The states up to each showing, which is where a state is repeated."""
        legs: list[list[State]] = []
        attempt = self
        while attempt.earlier:
            if attempt.state == attempt.earlier.state:
                legs.insert(0, [attempt.state])
            else:
                legs[0].insert(0, attempt.earlier.state)
            attempt = attempt.earlier
        return legs


class Beam:
    """`typical` has what one move costs in each change, the first at index 1."""

    def __init__(
        self, fares: TripCostCache, brief: BudgetedProblem, typical: Sequence[float]
    ) -> None:
        self._fares, self._mover, self._brief = fares, fares.mover, brief
        self._docks, self._places, self._typical = fares.docks, fares.places, [*typical, 0]
        self._series = [*brief.series, 0]
        self._targets = occupancy(self._series, len(self._mover.docks))
        self._outlook = ScoreBound(brief, self._typical_cost)

    def best(self, opening: Sequence[Sequence[State]], *, detours: bool) -> Attempt:
        """The best attempt. It is no worse than the legs of `opening`, if they fit.

        With `detours`, a change that cannot be finished is also tried with a piece moved aside.
        """
        brief = self._brief
        best = Attempt(State(brief.series[0], brief.start), right=brief.pieces)
        beam, led = [best], best
        for index in range(1, len(brief.series)):
            seen: Counter[tuple[int, ...]] = Counter()
            pool = [*beam, *self._improved(beam, index, seen)]
            for _ in range(_DETOURS if detours else 0):
                pool += self._detoured(pool, index, seen)
            shown = [self._show(each, index) for each in pool]
            beam = self._fittest([each for each in shown if each.cost <= brief.budget], index)
            if index <= len(opening):
                led = self._show(self._follow(led, opening[index - 1]), index)
                beam.append(led)
                shown.append(led)
            fitting = (each for each in shown if each.cost <= brief.budget)
            best = max([best, *fitting], key=lambda each: (each.earned, -each.cost))
        return best

    def _improved(
        self, beam: list[Attempt], index: int, seen: Counter[tuple[int, ...]], width: int = WIDTH
    ) -> Iterator[Attempt]:
        """Attempts with one more piece put right, then with two, and so on."""
        while beam:
            lifted = self._advance(beam, index, seen, width, ~self._targets[index], loaded=False)
            beam = self._advance(lifted, index, seen, width, self._targets[index], loaded=True)
            yield from beam

    def _detoured(
        self, pool: list[Attempt], index: int, seen: Counter[tuple[int, ...]]
    ) -> list[Attempt]:
        """One free move from the leading attempts, if they are stuck, and all that follows it."""
        target, anywhere = self._series[index], np.ones_like(self._targets[0])
        lead = max(((each.earned, each.right) for each in pool), default=None)
        pool = [each for each in pool if (each.earned, each.right) == lead]
        finished = [each.state for each in pool if each.state.standing == target]
        onward = self._fares.of(finished, loaded=False)[:, ~self._targets[index + 1, self._places]]
        if finished and (not onward.size or onward.min() < INFINITE_COST):
            return []
        # Any that did finish are trapped there, so let other ways to the same arrangement be kept.
        for kind in [kind for kind in seen if kind[0] == target]:
            del seen[kind]
        shown = [self._show(each, index) for each in pool if each.state.standing != target]
        ranked = self._fittest(shown, index, each_once=True)[:_DETOURS_FROM]
        stuck = [each.earlier for each in ranked if each.earlier]
        lifted = self._advance(stuck, index, Counter(), _DETOUR_WIDTH, anywhere, loaded=False)
        moved = self._advance(lifted, index, seen, _DETOUR_WIDTH, anywhere, loaded=True, alike=1)
        return [*moved, *self._improved(moved, index, seen, _DETOUR_WIDTH)]

    def _advance(
        self,
        beam: list[Attempt],
        index: int,
        seen: Counter[tuple[int, ...]],
        width: int,
        allowed: Flags,
        *,
        loaded: bool,
        alike: int = _OF_ONE_ARRANGEMENT,
    ) -> list[Attempt]:
        """The best attempts that one more trip, to one of the allowed places, leads to."""
        count = len(allowed)
        standing = occupancy([each.state.standing for each in beam], count)
        costs = self._fares.of([each.state for each in beam], loaded=loaded)
        costs += np.array([each.cost for each in beam], np.int64)[:, None]
        usable = costs <= min(self._brief.budget - self._brief.showing, INFINITE_COST - 1)
        if not loaded:
            turned = occupancy([each.turned for each in beam], count)
            usable &= turned[:, self._places] == self._mover.turned[self._docks]
        rows, docks = np.nonzero(usable & allowed[self._places])
        after, costs = standing[rows], costs[rows, docks]
        after[np.arange(len(rows)), self._places[docks]] = loaded
        earned = np.array([each.earned for each in beam], int)[rows]
        right = np.array([each.right for each in beam], int)[rows]
        values = earned + self._prospects(after, costs, right, index, holding=not loaded)

        kept: list[Attempt] = []
        taken = set()
        for at in np.argsort(-values, kind="stable").tolist():
            earlier, dock = beam[rows[at]], int(self._docks[docks[at]])
            state = State(earlier.state.standing ^ 1 << int(self._places[docks[at]]), dock)
            kind = state.standing, earlier.earned, earlier.right
            if seen[kind] < alike:
                attempt = self._after(earlier, state, int(costs[at]))
                if (kind, dock, attempt.turned) not in taken:
                    taken.add((kind, dock, attempt.turned))
                    seen[kind] += 1
                    kept.append(attempt)
                    if len(kept) == width:
                        break
        return kept

    def _after(self, earlier: Attempt, state: State, cost: int) -> Attempt:
        turned = earlier.turned
        if self._mover.turned[state.stance]:
            turned ^= state.standing ^ earlier.state.standing
        return Attempt(state, cost, turned, earlier.earned, earlier.right, earlier.shown, earlier)

    def _follow(self, attempt: Attempt, states: Sequence[State]) -> Attempt:
        for state in states[1:]:
            loaded = state.standing > attempt.state.standing
            cost = self._fares.of([attempt.state], loaded=loaded)[
                0, self._fares.column[state.stance]
            ]
            attempt = self._after(attempt, state, attempt.cost + int(cost))
        return attempt

    def _show(self, attempt: Attempt, index: int) -> Attempt:
        state, brief = attempt.state, self._brief
        right = (state.standing & self._series[index]).bit_count()
        if state.standing == attempt.shown:
            right = 0
        earned = attempt.earned + brief.earns(attempt.right, right)
        cost = attempt.cost + brief.showing
        return Attempt(state, cost, attempt.turned, earned, right, state.standing, attempt)

    def _fittest(
        self, shown: list[Attempt], index: int, *, each_once: bool = False
    ) -> list[Attempt]:
        """The best of the attempts that have just shown their arrangement."""
        standing = occupancy([each.state.standing for each in shown], len(self._mover.docks))
        rights = np.array([each.right for each in shown], int)
        ready = (standing & self._targets[index + 1]).sum(axis=1)
        budgets = self._brief.budget - np.array([each.cost for each in shown], float)
        values = np.array([each.earned for each in shown], float)
        for right in set(rights.tolist()):
            some = rights == right
            values[some] += self._onward(index, right, ready[some], budgets[some])
        alike: Counter[int] = Counter()
        kept = []
        for attempt in (shown[at] for at in np.argsort(-values, kind="stable")):
            alike[attempt.state.standing] += 1
            if alike[attempt.state.standing] <= (1 if each_once else 2 * _OF_ONE_ARRANGEMENT):
                kept.append(attempt)
        return kept[:WIDTH]

    def _prospects(
        self, standing: Flags, costs: Numbers, before: Numbers, index: int, *, holding: bool
    ) -> Values:
        """What attempts within a change may yet earn, if each shows at its best moment."""
        brief, target, following = self._brief, *self._targets[index : index + 2]
        have = (standing & target).sum(axis=1)
        useful = (standing & ~target & following).sum(axis=1)
        needless = (~standing & target & ~following).sum(axis=1)
        staying = (target & following).sum()
        best = np.full(len(costs), -np.inf)
        for right in range(have.min(initial=brief.pieces) + holding, brief.pieces + 1):
            wrong, moves = brief.pieces - right, right - have - holding / 2
            ready = staying + np.minimum(wrong, useful) - np.maximum(0, wrong - needless)
            budgets = brief.budget - brief.showing - costs - moves * self._typical[index]
            earns = np.array([brief.earns(each, right) for each in range(brief.pieces + 1)])
            values = earns[before] + self._onward(index, right, ready, budgets)
            best = np.where(moves >= 0, np.maximum(best, values), best)
        return best

    def _onward(self, index: int, right: int, ready: Numbers, budgets: Values) -> Values:
        """What follows a showing, with `ready` pieces already right for the next."""
        spare = budgets + (ready - self._ready(index + 1, right)) * self._typical[index + 1]
        # Time in hand settles ties, and an attempt that seems not to fit may be quicker than most.
        margin = np.where(budgets < 0, 10 * budgets, spare) / (self._brief.budget + 1)
        return self._outlook.about(index, right, np.maximum(spare, 0)) + margin

    def _ready(self, index: int, right: int) -> int:
        """The pieces that suit a change before it begins, if the wrong ones were left wisely."""
        earlier, before, after = (self._series[max(0, index - back)] for back in (2, 1, 0))
        wrong = self._brief.pieces - right
        useful = (earlier & ~before & after).bit_count()
        needless = (before & ~earlier & ~after).bit_count()
        return max(0, (before & after).bit_count() + min(wrong, useful) - max(0, wrong - needless))

    def _typical_cost(self, index: int, before: int, now: int) -> float:
        least = 1 if now and index > 1 else 0
        return max(least, now - self._ready(index, before)) * self._typical[index]
