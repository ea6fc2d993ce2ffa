"""The cost of every next trip from a state, kept for states and mirror images that come again."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from solver.graph.mover import Mover, Numbers, State, occupancy

_STATES_KEPT = 100_000  # about 150 MB


class TripCostCache:
    """A state's fares are a row with a column for each dock."""

    def __init__(self, mover: Mover) -> None:
        self.mover = mover
        self.docks = np.array([dock for docks in mover.docks for dock in docks], np.int64)
        self.places = np.array([at for at, docks in enumerate(mover.docks) for _ in docks], int)
        self.column = {dock: column for column, dock in enumerate(self.docks.tolist())}
        self._columns = np.array(
            [[self.column[each.stance[dock]] for dock in self.column] for each in mover.symmetries],
            int,
        )
        self._lowest = lru_cache(_STATES_KEPT)(self._find_lowest)
        self._known: dict[bool, dict[State, Numbers]] = {False: {}, True: {}}

    def of(self, states: Sequence[State], *, loaded: bool) -> Numbers:
        """To each standing piece or, when loaded, to each empty place."""
        known, images, symmetries = self._known[loaded], [], []
        for state in states:
            standing, symmetry = self._lowest(state.standing)
            images.append(State(standing, self.mover.symmetries[symmetry].stance[state.stance]))
            symmetries.append(symmetry)
        if len(known) > _STATES_KEPT // 2:
            known.clear()
        if new := sorted(
            {one for one in images if one not in known}, key=lambda state: state.stance
        ):
            rows = occupancy([state.standing for state in new], len(self.mover.docks))
            stances, asked = (
                np.array([state.stance for state in new]),
                rows[:, self.places] ^ loaded,
            )
            costs = self.mover.costs(rows, stances, self.docks, asked, loaded=loaded)
            known.update(zip(new, costs, strict=True))
        found = np.array([known[image] for image in images], np.int64)
        found = found.reshape(len(states), len(self.docks))
        return np.take_along_axis(found, self._columns[symmetries], axis=1)

    def _find_lowest(self, standing: int) -> tuple[int, int]:
        """An arrangement's lowest image, and the index of a symmetry that gives it."""
        images = [each.arrangement(standing) for each in self.mover.symmetries]
        return min(images), images.index(min(images))
