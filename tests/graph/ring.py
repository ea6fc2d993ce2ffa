"""A mover that knows nothing of robots, and plain searches for what it can do."""

import heapq
import random
from itertools import count

import numpy as np

from solver.graph import INFINITE_COST, Symmetry, places


class Ring:
    """Places on a ring. A trip costs its distance, and 3 for each piece that it passes.

    Stance `size + p` is at place p too, and turns pieces. Trips between two such stances are
    cheaper, and pay only 1 for each piece that they pass.
    """

    start, starts = 0, (0,)

    def __init__(self, size, *, symmetric=True, turning=False, unreachable=()):
        self.size, self.priced, ways = size, 0, 1 + turning
        self.turned = np.arange(size * ways) >= size
        self.docks = [
            [] if at in unreachable else [at + size * way for way in range(ways)]
            for at in range(size)
        ]
        maps = [
            tuple((turn + way * at) % size for at in range(size))
            for way in (1, -1)
            for turn in range(size)
        ]
        self.symmetries = [
            Symmetry(each, tuple(at + size * way for way in range(ways) for at in each))
            for each in maps[: None if symmetric else 1]
        ]

    def cost(self, standing, origin, goal):
        turned = int(origin >= self.size) + int(goal >= self.size)

        def going(way):
            distance = (goal - origin) * way % self.size
            passed = [(origin + way * step) % self.size for step in range(1, distance)]
            return distance + (1 if turned == 2 else 3) * sum(standing >> at & 1 for at in passed)

        return 1 + min(going(1), going(-1)) + (2, 2, 0)[turned] * (len(self.turned) > self.size)

    def hardest_first(self, some_places):
        return sorted(some_places)

    def costs(self, standing, stances, others, asked, *, loaded):
        self.priced += not loaded
        costs = np.full(asked.shape, INFINITE_COST)
        bits = [sum(1 << at for at in np.flatnonzero(row).tolist()) for row in standing]
        for row, column in np.argwhere(asked).tolist():
            costs[row, column] = self.cost(bits[row], int(stances[row]), int(others[column]))
        return costs


def random_series(seed, size=9, pieces=3, length=4):
    dice = random.Random(seed)
    return [sum(1 << place for place in dice.sample(range(size), pieces)) for _ in range(length)]


def trips(ring, standing, turned, stance, target):
    """Each trip that takes a wrong piece, or fills a wanted place: its cost and what follows."""
    loaded = standing.bit_count() < target.bit_count()
    for place in places(target & ~standing if loaded else standing & ~target):
        for dock in ring.docks[place]:
            turns = int(dock >= ring.size)
            if loaded or turns == turned >> place & 1:
                state = standing ^ 1 << place, turned ^ turns << place, dock
                yield ring.cost(standing, stance, dock), state


def cheapest(ring, series):
    """Dijkstra over whole states."""
    heap, seen = [(0, 1, (series[0], 0, ring.start))], set()
    while heap:
        total, index, state = heapq.heappop(heap)
        if index == len(series):
            return total
        if (index, state) not in seen:
            seen.add((index, state))
            if state[0] == series[index]:
                heapq.heappush(heap, (total, index + 1, state))
            for cost, following in trips(ring, *state, series[index]):
                heapq.heappush(heap, (total + cost, index, following))
    return None


def most_earned(ring, series, budget, showing):
    """The best sum of the lesser of each two counts of right pieces, by trying everything."""
    pieces, order = series[0].bit_count(), count()
    heap, seen = [(0, 0, (1, 0, pieces, None, (series[0], 0, ring.start)))], set()
    while heap:
        total, _, node = heapq.heappop(heap)
        if total > budget or node in seen:
            continue
        seen.add(node)
        index, earned, right, shown, state = node
        if index == len(series):
            continue
        options = [(cost, (*node[:4], on)) for cost, on in trips(ring, *state, series[index])]
        if state[0].bit_count() == pieces:
            now = 0 if state[0] == shown else (state[0] & series[index]).bit_count()
            options.append((showing, (index + 1, earned + min(right, now), now, state[0], state)))
        for cost, following in options:
            heapq.heappush(heap, (total + cost, next(order), following))
    return max(node[1] for node in seen)
