"""Bit sets of places, and the relabellings under which every trip costs the same."""

from collections.abc import Iterator
from dataclasses import dataclass


def places(bits: int) -> Iterator[int]:
    """The members of a bit set, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


@dataclass(frozen=True, eq=False)
class Symmetry:
    """Where each place and each of the mover's stances goes."""

    place: tuple[int, ...]
    stance: tuple[int, ...]

    def arrangement(self, bits: int) -> int:
        return sum(1 << self.place[place] for place in places(bits))
