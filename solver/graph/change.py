"""The graph of every way to turn one arrangement into the next.

A node is a state: the pieces that stand, and the mover's stance. An edge is a trip that ends by
lifting a piece from a place that must empty, or by setting it on a place that must fill. So a
path chooses which piece goes where, in what order, and from which stance.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple, Protocol

import networkx as nx

from solver.graph.symmetry import Symmetry, places

State = tuple[int, int]
"""An arrangement and a stance."""

# A change of k pieces passes through C(2k, k) arrangements: 3,432 for seven. Beyond that, pieces
# keep roughly to the mover's preferred order, and only a window of them is free at any time.
EVERY_ORDER_UP_TO = 7
_WINDOW = 5

_OUTSIDE: State = (-1, -1)


class Trip(NamedTuple):
    """The cheapest way between two stances, which ends by lifting or setting down at `place`."""

    standing: int
    place: int
    origin: int
    goal: int
    cost: int


class Mover(Protocol):
    """Whatever carries the pieces."""

    @property
    def symmetries(self) -> Sequence[Symmetry]:
        """A whole group, the identity first."""

    def resting_stances(self, arrangement: int) -> Iterable[int]:
        """Every stance in which the mover may begin or end a change at this arrangement."""

    def hardest_first(self, some_places: Iterable[int]) -> list[int]:
        """The order in which to fill these places, and the reverse of that to empty them."""

    def fetches(self, arrangements: Sequence[int], leaving: int, arriving: int) -> Iterable[Trip]:
        """Empty trips to the `leaving` places.

        They begin at the `arriving` places or, in the first arrangement, at any resting stance.
        """

    def carries(self, arrangements: Sequence[int], leaving: int, arriving: int) -> Iterable[Trip]:
        """Loaded trips from the `leaving` places to the `arriving` ones."""


class Change:
    """All orders of the moves from `before` to `after`, which hold equally many pieces."""

    def __init__(self, mover: Mover, before: int, after: int) -> None:
        leaving, arriving = before & ~after, after & ~before
        moves = leaving.bit_count()
        self.complete = moves <= EVERY_ORDER_UP_TO
        """Whether the graph holds every order."""
        lifted = _subsets(mover.hardest_first(places(leaving))[::-1])
        placed = _subsets(mover.hardest_first(places(arriving)))

        def halfway(lifts: int, drops: int) -> list[int]:
            return [before ^ up ^ down for up in lifted[lifts] for down in placed[drops]]

        free = [each for done in range(moves) for each in halfway(done, done)]
        loaded = [each for done in range(moves) for each in halfway(done + 1, done)]

        self.graph: nx.DiGraph[State] = nx.DiGraph()
        self.graph.add_nodes_from((before, stance) for stance in mover.resting_stances(before))
        if moves:
            self._add(mover.fetches(free, leaving, arriving), {*loaded})
            self._add(mover.carries(loaded, leaving, arriving), {*free, after})
        self.edges: int = self.graph.number_of_edges()

    def _add(self, trips: Iterable[Trip], ends: set[int]) -> None:
        self.graph.add_edges_from(
            ((standing, origin), (following, goal), {"weight": cost})
            for standing, place, origin, goal, cost in trips
            if (following := standing ^ (1 << place)) in ends
        )

    def search(
        self, costs: Mapping[State, int], *, backward: bool
    ) -> tuple[dict[State, int], dict[State, State]]:
        """Dijkstra from several states that each begin with a cost.

        Gives the least cost of each state that is reached, and the neighbour that it is reached
        from. Ties go to the lowest neighbour, whatever order the edges were added in.
        """
        self.graph.add_node(_OUTSIDE)
        try:
            self.graph.add_weighted_edges_from(
                (state, _OUTSIDE, cost) if backward else (_OUTSIDE, state, cost)
                for state, cost in costs.items()
                if state in self.graph
            )
            graph = self.graph.reverse(copy=False) if backward else self.graph
            neighbours, least = nx.dijkstra_predecessor_and_distance(graph, _OUTSIDE)
        finally:
            self.graph.remove_node(_OUTSIDE)
        del least[_OUTSIDE]
        via = {state: min(tied) for state, tied in neighbours.items() if tied}
        return least, {state: other for state, other in via.items() if other != _OUTSIDE}


def _subsets(ordered: Sequence[int]) -> list[list[int]]:
    """For each size, the subsets of these places that may be the first to be dealt with."""
    bits = [1 << place for place in ordered]
    window = len(bits) if len(bits) <= EVERY_ORDER_UP_TO else _WINDOW
    by_size = []
    for size in range(len(bits) + 1):
        settled = max(0, min(size - window // 2, len(bits) - window))
        choices = combinations(bits[settled : settled + window], size - settled)
        by_size.append([sum(bits[:settled]) + sum(chosen) for chosen in choices])
    return by_size
