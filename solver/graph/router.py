"""The cheapest route through a whole series of arrangements.

Bellman's principle: the best way to finish from a state does not depend on how it was reached.
So a series is solved from its end, keeping a cost for every stance between two changes and for
every pattern of turned pieces. All series with the same tail, or a symmetric one, share that work.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from solver.core.terminal import Progress, no_progress
from solver.graph.mover import INFINITE_COST, Mover, Numbers, State
from solver.graph.orders import arrangements
from solver.graph.symmetry import Symmetry, places
from solver.graph.transition import Transition

Series = tuple[int, ...]

TURNABLE = 10
"""Each piece that may stand turned until its next move doubles the work. Any more stay square."""

_TRIPS_KEPT = 16_000_000  # about 300 MB
_FINISHES_KEPT = 600  # of up to 0.7 MB


class Leg(NamedTuple):
    """The states of one change, as they look once `symmetry` has been applied to them."""

    states: tuple[State, ...]
    symmetry: Symmetry

    def real_states(self) -> list[State]:
        return [state.seen_by(self.symmetry.inverse) for state in self.states]


class _Finish(NamedTuple):
    """What it costs to finish a series, by stance and by pattern of turned pieces."""

    stances: Numbers
    turnable: list[int]
    """The place of each bit of a pattern."""
    square: int
    """The other places whose pieces move again. They must not be turned."""
    costs: Numbers
    complete: bool

    def cost(self, stances: Numbers, varied: Sequence[int], turned: int = 0) -> Numbers:
        """For these stances and each pattern of the `varied` places, beside those `turned`."""
        bits = {place: 1 << bit for bit, place in enumerate(self.turnable)}
        columns = np.array([sum(bits.get(place, 0) for place in places(turned))])
        allowed = np.array([True])
        for place in varied:
            columns = np.concatenate([columns, columns + bits.get(place, 0)])
            allowed = np.concatenate([allowed, allowed & (not self.square >> place & 1)])
        rows = self.stances.searchsorted(stances)
        return np.where(allowed, self.costs[rows].take(columns, axis=1), INFINITE_COST)


class Router:
    """Routes for one mover. It remembers its work, so use one router for many series."""

    def __init__(self, mover: Mover) -> None:
        self._mover, self._turns = mover, bool(mover.turned.any())
        self._changes: dict[Series, Transition] = {}
        self._images = cache(lambda bits: [each.arrangement(bits) for each in mover.symmetries])
        self._combined = cache(self._combine)
        self._finish = lru_cache(_FINISHES_KEPT)(self._solve)
        self._path = cache(self._follow)

    def cost(self, series: Sequence[int], start: int, progress: Progress = no_progress) -> int:
        """What the cheapest route from the mover's start costs, or NEVER."""
        for first in reversed(range(len(series) - 1)):
            tail, symmetry = self._canonical(series[first:])
            finish = self._finish(tail)
            progress(len(series) - 1 - first, len(series) - 1)
        return int(finish.cost(np.array([symmetry.stance[start]]), [])[0, 0])

    def least_cost(self, before: int, after: int) -> int:
        """What a change costs at least, however the mover and the pieces stand."""
        return int(self._finish(self._canonical((before, after))[0]).costs.min())

    def route(self, series: Sequence[int], start: int) -> list[Leg] | None:
        """The cheapest legs from the mover's start, one for each change; None if none exist."""
        if len(series) > 1 and self.cost(series, start) >= INFINITE_COST:
            return None
        legs, stance, turned, whole = [], start, 0, self._mover.symmetries[0]
        while len(series) > 1:
            series, symmetry = self._canonical(series)
            whole = self._combined(whole, symmetry)
            stance, turned = symmetry.stance[stance], symmetry.arrangement(turned)
            states, turned = self._path(series, stance, turned)
            legs.append(Leg(states, whole))
            series, stance = series[1:], states[-1].stance
        return legs

    def reached(self, series: Sequence[int], start: int) -> list[list[State]]:
        """The states of a series' last change that the start leads to, by the trips made in it.

        Turned pieces are not followed, so what is missing here is surely out of reach.
        """
        stages = [[State(series[0], start)]]
        for pair in pairwise(series):
            lowest, symmetry = self._canonical(pair)
            entries = [symmetry.stance[state.stance] for state in stages[-1]]
            stages, back = self._change(lowest).reached(entries), symmetry.inverse
            wanted = stages if pair == tuple(series[-2:]) else stages[-1:]
            stages = [[state.seen_by(back) for state in stage] for stage in wanted]
        return stages

    def searches(self, many: Iterable[Sequence[int]]) -> int:
        """How many times the mover is asked for trips from a stance, to route all these series."""
        pairs = {self._canonical(pair)[0] for pair in {at for one in many for at in pairwise(one)}}
        docks = max(map(len, self._mover.docks))
        moves = [(before & ~after).bit_count() for before, after in pairs]
        return sum(docks * count * arrangements(count) for count in moves)

    def tries_everything(self, series: Sequence[int]) -> bool:
        """Whether `route` is proven cheapest, and None proves that there is no route."""
        return self._finish(self._canonical(series)[0]).complete

    def _solve(self, series: Series) -> _Finish:
        change, rest = self._change(series[:2]), self._rest(series)
        moving, passing, square = [], [], 0
        if self._turns:
            later = (sum(1 << place for place in rest.turnable) | rest.square) & series[0]
            moving = change.leaving
            passing = list(places(later & ~rest.square))[: max(0, TURNABLE - len(moving))]
            square = later & ~sum(1 << place for place in passing)
        onward = rest.cost(change.exits, passing + (change.arriving if self._turns else []))
        costs = change.back_to_entries(onward.reshape(-1, 1 << len(moving), 1 << len(passing)))
        complete = rest.complete and change.complete and not square
        costs = costs.reshape(len(change.entries), -1)
        return _Finish(change.entries, passing + moving, square, costs, complete)

    def _rest(self, series: Series) -> _Finish:
        """How to finish after the first change, in this series' own frame."""
        if len(series) == 2:
            stances = np.arange(len(self._mover.turned))
            return _Finish(stances, [], 0, np.zeros((len(stances), 1), np.int64), complete=True)
        tail, symmetry = self._canonical(series[1:])
        rest, back = self._finish(tail), symmetry.inverse
        stances = np.array([back.stance[stance] for stance in rest.stances.tolist()])
        order = stances.argsort()
        turnable = [back.place[place] for place in rest.turnable]
        square = back.arrangement(rest.square)
        return _Finish(stances[order], turnable, square, rest.costs[order], rest.complete)

    def _follow(self, series: Series, stance: int, turned: int) -> tuple[tuple[State, ...], int]:
        """The states of a series' first change, and the pieces that then stand turned."""
        change, staying = self._change(series[:2]), turned & series[1]
        varied = change.arriving if self._turns else []
        onward = self._rest(series).cost(change.exits, varied, staying)
        pattern = sum((turned >> place & 1) << bit for bit, place in enumerate(change.leaving))
        states = change.path(stance, pattern, change.back(onward[:, :, None]))
        for lifted, placed in zip(states[1::2], states[2::2], strict=True):
            if self._mover.turned[placed.stance]:
                staying |= lifted.standing ^ placed.standing
        return states, staying

    def _change(self, pair: Series) -> Transition:
        """Those used longest ago are dropped when memory runs short."""
        if (change := self._changes.pop(pair, None)) is None:
            change = Transition(self._mover, *pair)
            while sum(each.size for each in self._changes.values()) > _TRIPS_KEPT:
                del self._changes[next(iter(self._changes))]
        self._changes[pair] = change
        return change

    def _canonical(self, series: Sequence[int]) -> tuple[Series, Symmetry]:
        """The lowest image of a series. Its first two members are the lowest image of theirs."""
        images = list(zip(*map(self._images, series), strict=True))
        lowest = min(images)
        return lowest, self._mover.symmetries[images.index(lowest)]

    def _combine(self, first: Symmetry, second: Symmetry) -> Symmetry:
        both = tuple(second.stance[stance] for stance in first.stance)
        return next(each for each in self._mover.symmetries if each.stance == both)
