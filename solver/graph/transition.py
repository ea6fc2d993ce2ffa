"""Every way to turn one arrangement into the next: the orders, with a price on each trip."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from solver.graph.layer import Layer
from solver.graph.mover import INFINITE_COST, Mover, Numbers, State, occupancy
from solver.graph.orders import Orders
from solver.graph.symmetry import places


class _Stage(NamedTuple):
    """The states that some order reaches after a number of trips."""

    arrangements: list[int]
    nodes: Numbers
    """Each state's index among the arrangements."""
    stances: Numbers

    def state(self, index: int) -> State:
        return State(self.arrangements[self.nodes[index]], int(self.stances[index]))


class _Trips(NamedTuple):
    nodes: Numbers
    origins: Numbers
    goals: Numbers
    costs: Numbers


class Transition:
    """From `before` to `after`, which hold equally many pieces."""

    def __init__(self, mover: Mover, before: int, after: int) -> None:
        self._mover, self._before, self._after = mover, before, after
        self._ways = 2 if mover.turned.any() else 1
        self.leaving, self.arriving = list(places(before & ~after)), list(places(after & ~before))
        self._place_of = np.full(len(mover.turned), -1)
        for place, docks in enumerate(mover.docks):
            self._place_of[list(docks)] = place
        starts = {each.stance[start] for each in mover.symmetries for start in mover.starts}
        self.entries = np.union1d(self._docks(list(places(before))), sorted(starts))
        """Every stance in which the mover may begin."""

        orders = Orders(
            before, mover.hardest_first(self.leaving)[::-1], mover.hardest_first(self.arriving)
        )
        self.complete = orders.complete
        self._stages = [_Stage([before], np.zeros_like(self.entries), self.entries)]
        self._layers: list[Layer] = []
        if self.leaving:
            fetches = self._priced(orders.stages[:-1:2], loaded=False)
            carries = self._priced(orders.stages[1::2], loaded=True)
            for fetch, carry in zip(fetches, carries, strict=True):
                self._extend(orders, fetch)
                self._extend(orders, carry)
        self.exits = self._stages[-1].stances
        """Every stance in which it may end."""
        self.size = sum(len(layer.costs) for layer in self._layers)

    def back(self, onward: Numbers) -> list[Numbers]:
        """The costs to finish from each stage, given those from the exits."""
        tables = [onward]
        for index in reversed(range(len(self._layers))):
            tables.insert(0, self._back(index, tables[0]))
        return tables

    def back_to_entries(self, onward: Numbers) -> Numbers:
        """The first table of `back`, without the memory that the others take."""
        for index in reversed(range(len(self._layers))):
            onward = self._back(index, onward)
        return onward

    def path(self, stance: int, pattern: int, tables: Sequence[Numbers]) -> tuple[State, ...]:
        """The cheapest states from an entry, by the tables of `back`."""
        states, state = [State(self._before, stance)], int(self.entries.searchsorted(stance))
        for layer, stage, onward in zip(self._layers, self._stages[1:], tables[1:], strict=True):
            state, pattern = layer.best(state, pattern, onward)
            states.append(stage.state(state))
        return tuple(states)

    def reached(self, entries: Sequence[int]) -> list[list[State]]:
        """The states of each stage that these entries lead to, however the pieces are turned."""
        found = [self.entries.searchsorted(entries)]
        for layer in self._layers:
            found.append(np.unique(layer.goals[np.isin(layer.origins, found[-1])]))
        stages = zip(self._stages, found, strict=True)
        return [list(map(stage.state, indices.tolist())) for stage, indices in stages]

    def _back(self, index: int, onward: Numbers) -> Numbers:
        return self._layers[index].back(onward, len(self._stages[index].nodes), self._ways)

    def _docks(self, some_places: Sequence[int]) -> Numbers:
        return np.array([at for place in some_places for at in self._mover.docks[place]], np.int64)

    def _priced(self, stages: list[list[int]], *, loaded: bool) -> list[_Trips]:
        """Each stage's trips. All are searched from the leaving piece, which shares most work."""
        standing = occupancy([each for stage in stages for each in stage], len(self._mover.docks))
        sources, others = self._docks(self.leaving), self._docks(self.arriving)
        asked = standing[:, self._place_of[others]] != loaded
        if not loaded:
            arrivals, others = others, np.union1d(others, self.entries)
            placed, asked = asked, np.zeros((len(standing), len(others)), np.bool_)
            asked[:, others.searchsorted(arrivals)] = placed
            asked[0] = np.isin(others, self.entries)
        source, node = np.nonzero(standing[:, self._place_of[sources]].T ^ loaded)
        costs = self._mover.costs(
            standing[node], sources[source], others, asked[node], loaded=loaded
        )
        trips, first = [], 0
        for stage in stages:
            [rows] = np.nonzero((first <= node) & (node < first + len(stage)))
            found, other = np.nonzero(costs[rows] < INFINITE_COST)
            row = rows[found]
            ends = sources[source[row]], others[other]
            origins, goals = ends if loaded else ends[::-1]
            trips.append(_Trips(node[row] - first, origins, goals, costs[row, other]))
            first += len(stage)
        return trips

    def _extend(self, orders: Orders, trips: _Trips) -> None:
        """Add the trips that begin in the last stage and follow an edge, and where they lead."""
        index, stage = len(self._layers), self._stages[-1]
        stances, count = len(self._place_of), len(self._mover.docks)
        following = np.full((len(stage.arrangements), count), -1)
        starts, edge_places, ends = zip(*orders.edges(index), strict=True)
        following[starts, edge_places] = ends

        known = np.append(stage.nodes * stances + stage.stances, INFINITE_COST)
        keys = trips.nodes * stances + trips.origins
        origins = known.searchsorted(keys)
        onward = following[trips.nodes, self._place_of[trips.goals]]
        kept = (known[origins] == keys) & (onward >= 0)
        nodes, _, goal_stances, costs = (each[kept] for each in trips)
        reached, goals = np.unique(onward[kept] * stances + goal_stances, return_inverse=True)
        self._stages.append(_Stage(orders.stages[index + 1], *np.divmod(reached, stances)))

        moving = (self._before ^ self._after) if self._ways == 2 else 0
        standing = occupancy([each & moving for each in stage.arrangements], count)
        bits = (standing.cumsum(axis=1) - standing)[nodes, self._place_of[goal_stances]]
        self._layers.append(
            Layer(
                lifting=index % 2 == 0,
                origins=origins[kept].astype(np.int32),
                goals=goals.astype(np.int32),
                costs=costs,
                bits=bits.astype(np.int8),
                turned=self._mover.turned[goal_stances].astype(np.int8),
            )
        )
