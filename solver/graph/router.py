"""The cheapest route through a whole series of arrangements.

Bellman's principle: the best way to finish from a state does not depend on how it was reached.
So a series is solved from its end, keeping a cost for every stance between two changes, and all
series with the same tail, or a symmetric one, share that work.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from solver.graph.change import Change, Mover, State
from solver.graph.symmetry import Symmetry

Series = tuple[int, ...]

_EDGES_KEPT = 500_000  # about 200 MB


class Leg(NamedTuple):
    """The states of one change, as they look once `symmetry` has been applied to them."""

    states: tuple[State, ...]
    symmetry: Symmetry


@dataclass(frozen=True)
class Frontier:
    """Every state of one change that can be reached from the start, and the cheapest way there."""

    complete: bool
    """Whether every order was tried, in this change and in those before it."""
    cost: dict[State, int]
    previous: dict[State, State]

    def path(self, state: State) -> tuple[State, ...]:
        """From the beginning of this change to `state`."""
        return _follow(self.previous, state)[::-1]


class _Finish(NamedTuple):
    """How to finish a series from each stance in its first arrangement."""

    cost: dict[int, int]
    states: dict[int, tuple[State, ...]]
    complete: bool


class Router:
    """Routes for one mover. It remembers its work, so use one router for many series."""

    def __init__(self, mover: Mover) -> None:
        self._mover = mover
        self._changes: dict[Series, Change] = {}
        self._images = cache(lambda bits: [each.arrangement(bits) for each in mover.symmetries])
        self._inverse = cache(self._invert)
        self._finish = cache(self._solve)

    def route(self, series: Sequence[int], start: int) -> list[Leg] | None:
        """The cheapest legs from the stance `start`, one for each change; None if none exist."""
        legs, stance = [], start
        for index in range(len(series) - 1):
            tail, symmetry = self._canonical(series[index:])
            states = self._finish(tail).states.get(symmetry.stance[stance])
            if states is None:
                return None
            legs.append(Leg(states, symmetry))
            stance = self._inverse(symmetry).stance[states[-1][1]]
        return legs

    def tries_every_order(self, series: Sequence[int]) -> bool:
        """Whether `route` is proven cheapest, and None proves that there is no route."""
        return self._finish(self._canonical(series)[0]).complete

    def explore(self, series: Sequence[int], start: int) -> Iterator[Frontier]:
        """Search forward, change by change, and stop after one that cannot be finished."""
        entries, complete = {start: 0}, True
        for before, after in pairwise(series):
            pair, symmetry = self._canonical((before, after))
            change = self._change(pair)
            least, previous = change.search(
                {(pair[0], symmetry.stance[stance]): cost for stance, cost in entries.items()},
                backward=False,
            )
            back = self._inverse(symmetry)
            arrangements = {bits: back.arrangement(bits) for bits in {bits for bits, _ in least}}
            real = {state: (arrangements[state[0]], back.stance[state[1]]) for state in least}
            complete &= change.complete
            frontier = Frontier(
                complete,
                {real[state]: cost for state, cost in least.items()},
                {real[state]: real[other] for state, other in previous.items()},
            )
            yield frontier
            entries = {at: cost for (bits, at), cost in frontier.cost.items() if bits == after}
            if not entries:
                return

    def _solve(self, series: Series) -> _Finish:
        before, after = series[:2]
        exits, complete = dict.fromkeys(self._mover.resting_stances(after), 0), True
        if len(series) > 2:
            tail, symmetry = self._canonical(series[1:])
            rest, back = self._finish(tail), self._inverse(symmetry).stance
            exits, complete = {back[at]: cost for at, cost in rest.cost.items()}, rest.complete
        change = self._change((before, after))
        least, onward = change.search(
            {(after, at): cost for at, cost in exits.items()}, backward=True
        )
        cost = {stance: total for (bits, stance), total in least.items() if bits == before}
        return _Finish(
            cost, {at: _follow(onward, (before, at)) for at in cost}, complete and change.complete
        )

    def _change(self, pair: Series) -> Change:
        """A change's graph. Those used longest ago are dropped when memory runs short."""
        change = self._changes.pop(pair, None) or Change(self._mover, *pair)
        while self._changes and (
            change.edges + sum(each.edges for each in self._changes.values()) > _EDGES_KEPT
        ):
            # Emptied as well, since a graph and its views keep each other alive.
            self._changes.pop(next(iter(self._changes))).graph.clear()
        self._changes[pair] = change
        return change

    def _canonical(self, series: Sequence[int]) -> tuple[Series, Symmetry]:
        """The lowest image of a series. Its first two members are the lowest image of theirs."""
        images = list(zip(*map(self._images, series), strict=True))
        lowest = min(images)
        return lowest, self._mover.symmetries[images.index(lowest)]

    @staticmethod
    def _invert(symmetry: Symmetry) -> Symmetry:
        def undo(image: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(sorted(range(len(image)), key=image.__getitem__))

        return Symmetry(undo(symmetry.place), undo(symmetry.stance))


def _follow(links: dict[State, State], state: State) -> tuple[State, ...]:
    states = [state]
    while states[-1] in links:
        states.append(links[states[-1]])
    return tuple(states)
