"""The terms that the graph layer works in: arrangements, states, symmetries and the robot.

Cells and poses are numbered from 0, and costs are whole numbers in the robot's own unit.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

INFINITE_COST = 1 << 62
"""The cost of what cannot be done. A finite cost can be added to it without overflowing int64."""

IntArray = NDArray[np.int64]
FloatArray = NDArray[np.float64]
BoolArray = NDArray[np.bool_]


def cells_in(bits: int) -> Iterator[int]:
    """Yield the cells of a bit set, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def bit_set(cells: Iterable[int]) -> int:
    """Return the bit set of some distinct cells."""
    return sum(1 << cell for cell in cells)


def occupancy(arrangements: Sequence[int], cell_count: int) -> BoolArray:
    """Unpack bit sets into an array of shape (arrangements, cells)."""
    size = cell_count // 8 + 1
    packed = np.frombuffer(b"".join(each.to_bytes(size, "little") for each in arrangements), "u1")
    bits = np.unpackbits(packed.reshape(-1, size), axis=1, count=cell_count, bitorder="little")
    return bits.view(np.bool_)


class State(NamedTuple):
    """Where the towers and the robot are between two trips."""

    occupied: int
    """The cells with a tower on them, as a bit set. A tower in the gripper is on none."""
    pose: int


@dataclass(frozen=True, eq=False)
class Symmetry:
    """A rotation or reflection of the table, under which every trip keeps its cost."""

    cells: tuple[int, ...]
    """The image of each cell."""
    poses: tuple[int, ...]
    """The image of each pose."""

    def map_cells(self, bits: int) -> int:
        return bit_set(self.cells[cell] for cell in cells_in(bits))

    def map_state(self, state: State) -> State:
        return State(self.map_cells(state.occupied), self.poses[state.pose])

    @cached_property
    def inverse(self) -> "Symmetry":
        cells, poses = (tuple(np.argsort(images).tolist()) for images in (self.cells, self.poses))
        return Symmetry(cells, poses)


class RobotModel(Protocol):
    """What the graph layer needs to know of the robot.

    A tower is gripped face on. So a robot that sets one down from a diagonal leaves it *turned*,
    and can only lift it again from a diagonal. Every tower begins square to the grid.
    """

    symmetries: Sequence[Symmetry]
    """The whole group of symmetries, with the identity first."""
    starts: Sequence[int]
    """The poses from which a route may begin."""
    grasp_poses: Sequence[Sequence[int]]
    """For each cell, the poses from which a tower can be lifted or set down there."""
    turns_tower: BoolArray
    """Shape (poses,): whether the pose leaves a tower turned, and so lifts only turned ones."""

    def hardest_first(self, cells: Iterable[int]) -> list[int]:
        """Sort cells so that those which the others would shut in come first."""

    def trip_costs(
        self,
        occupied: BoolArray,
        sources: IntArray,
        goals: IntArray,
        wanted: BoolArray,
        *,
        loaded: bool,
    ) -> IntArray:
        """Price a batch of trips. Each row is one arrangement, with one pose to set out from.

        `occupied` has shape (rows, cells), and `sources` (rows,). All rows share the poses in
        `goals`. `wanted` and the result have shape (rows, goals), and the result is INFINITE_COST
        where a trip is impossible or not wanted. Rows with the same source should be adjacent,
        since they can share a search.

        A trip costs the same in either direction, and includes lifting or setting down the tower.
        """
