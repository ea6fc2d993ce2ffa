"""A census cut into numbered, independent cubes: what each engine offers to the driver.

A checkpoint stores cube numbers. So a cut may never change: another way of cutting is a new cut,
with a name of its own in engines.py.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import gcd
from typing import Generic, Protocol, TypeVar

from solver.core.stopping import Stop
from solver.plugins.life.census.arrays import Bits

Detail = TypeVar("Detail")

_GOLDEN = 0.618034  # steps of this share of a range spread over it most evenly


@dataclass(frozen=True)
class CubeResult:
    """At least one board of each symmetry class in a cube, unless it was cut short."""

    bits: Bits
    complete: bool = True


@dataclass(frozen=True)
class Block(Generic[Detail]):
    """A run of like cubes."""

    towers: int
    cubes: int
    candidates: int
    detail: Detail


class Cubes(Generic[Detail]):
    """Blocks in order of towers, numbered without listing what may be billions of cubes."""

    def __init__(self, blocks: Sequence[Block[Detail]]) -> None:
        self._blocks = blocks
        self._starts = [0, *accumulate(block.cubes for block in blocks)]
        self.count = self._starts[-1]
        self.candidates = sum(block.candidates for block in blocks)

    def locate(self, cube: int) -> tuple[Block[Detail], int]:
        """A cube's block, and its place there."""
        index = bisect_right(self._starts, cube) - 1
        return self._blocks[index], cube - self._starts[index]

    def shuffled(self, *, largest_first: bool) -> Iterator[int]:
        """Every cube, in an order in which the first of a block are a fair sample of it."""
        runs = list(zip(self._starts, self._blocks, strict=False))
        if largest_first:
            runs.sort(key=lambda run: -run[1].candidates)
        for start, block in runs:
            stride = int(block.cubes * _GOLDEN)
            while gcd(stride, block.cubes) != 1:
                stride += 1
            yield from (start + place * stride % block.cubes for place in range(block.cubes))

    def share(self, cube: int) -> float:
        """Roughly what part of all the work this cube is."""
        block, _ = self.locate(cube)
        return block.candidates / (block.cubes * self.candidates)


class Engine(Protocol[Detail]):
    cubes: Cubes[Detail]

    def harvest(self, cube: int, stop: Stop) -> CubeResult: ...
