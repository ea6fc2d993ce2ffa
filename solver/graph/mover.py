"""What the graph layer needs to know of whatever carries the pieces."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from solver.graph.symmetry import Symmetry

INFINITE_COST = 1 << 62
"""The cost of what cannot be done."""

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]


class State(NamedTuple):
    standing: int
    stance: int

    def seen_by(self, symmetry: Symmetry) -> "State":
        return State(symmetry.arrangement(self.standing), symmetry.stance[self.stance])


class Mover(Protocol):
    symmetries: Sequence[Symmetry]
    """A whole group, the identity first."""
    starts: Sequence[int]
    """The stances from which a route may begin."""
    docks: Sequence[Sequence[int]]
    """For each place, the stances from which a piece is lifted or set down there."""
    turned: Flags
    """The stances that leave a piece turned. They alone lift one, and they lift no other."""

    def hardest_first(self, some_places: Iterable[int]) -> list[int]:
        """The order in which to fill these places, and the reverse of that to empty them."""

    def costs(
        self, standing: Flags, stances: Numbers, others: Numbers, asked: Flags, *, loaded: bool
    ) -> Numbers:
        """For each row's arrangement and stance, a trip to each of the others that is asked for.

        A trip costs the same either way, and includes the lifting or setting down that ends it.
        """


def occupancy(arrangements: Sequence[int], count: int) -> Flags:
    """A row for each arrangement, with a column for each of `count` places."""
    size = count // 8 + 1
    packed = np.frombuffer(b"".join(each.to_bytes(size, "little") for each in arrangements), "u1")
    bits = np.unpackbits(packed.reshape(-1, size), axis=1, count=count, bitorder="little")
    return bits.view(np.bool_)
