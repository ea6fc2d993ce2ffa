"""The sweep engine: try every start board. It uses no clauses, so it checks them.

The free cells are dealt into four groups, and each group's subsets are listed by their number
of towers. A board is one subset from each. The first group is closed under the search's
symmetries, so it keeps only the least subset of each class, which saves most of a factor of eight.
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from solver.core.stopping import Stop
from solver.plugins.life.census import arrays
from solver.plugins.life.census.arrays import Bits
from solver.plugins.life.census.cubes import CubeGroup, CubeResult, Cubes
from solver.plugins.life.census.effort import free_units
from solver.plugins.life.census.requirements import kept_symmetries
from solver.plugins.life.census.search import Search, tower_counts
from solver.plugins.life.census.simulation import meets
from solver.plugins.life.census.sweep.products import sift
from solver.plugins.life.symmetry import Permutation, moved

_GROUP = 16
_CANDIDATES_PER_CUBE = 2**25
_CANDIDATES_PER_CALL = 2**22  # also the most boards that one call can return
_WORTH_COMPILING = 100_000  # the plain simulator gets through fewer before Numba has compiled


class SweepEngine:
    def __init__(self, search: Search) -> None:
        self._search = search
        symmetries = kept_symmetries(search)
        forced, free = free_units(search)
        first, *rest = _deal(free, symmetries)
        subsets = arrays.subsets(first, forced)
        self._groups = [
            _by_towers(group, search)
            for group in (
                subsets[arrays.least_images(subsets, symmetries) == subsets],
                *map(arrays.subsets, rest),
            )
        ]
        self.cubes = Cubes(list(self._cube_groups()))

    def search_cube(self, cube: int, stop: Stop) -> CubeResult:
        found = [np.zeros(0, np.uint64)]
        for heads, middles, tails in self._products(cube):
            if stop.overdue >= 0:
                return CubeResult(np.concatenate(found), complete=False)
            found.append(self._sift(heads, middles, tails))
        return CubeResult(np.concatenate(found))

    def _sift(self, heads: Bits, middles: Bits, tails: Bits) -> Bits:
        if self.cubes.candidates < _WORTH_COMPILING:
            boards = (heads[:, None, None] | middles[:, None] | tails).ravel()
            return boards[meets(boards, self._search)]
        boards = sift(heads, middles, tails, self._search)
        return boards[meets(boards, self._search)] if self._search.transform else boards

    def _cube_groups(self) -> Iterator[CubeGroup[tuple[int, int]]]:
        """A cube group's detail is how many towers each of the first two groups of cells has."""
        first, second = self._groups[:2]
        for towers, a, b in product(tower_counts(self._search), first, second):
            pairs = len(first[a]) * len(second[b])
            if each := sum(len(m) * len(t) for m, t in self._endings(towers - a - b)):
                cubes = min(pairs, -(-pairs * each // _CANDIDATES_PER_CUBE))
                yield CubeGroup(towers, cubes, pairs * each, (a, b))

    def _endings(self, towers: int) -> list[tuple[Bits, Bits]]:
        middle, tail = self._groups[2:]
        return [(middle[n], tail[towers - n]) for n in middle if towers - n in tail]

    def _products(self, cube: int) -> Iterator[tuple[Bits, Bits, Bits]]:
        """A cube as products of three lists, each small enough to be stopped between."""
        cube_group, place = self.cubes.locate(cube)
        first, second = (self._groups[i][towers] for i, towers in enumerate(cube_group.detail))
        pairs = len(first) * len(second)
        start, end = (pairs * edge // cube_group.cubes for edge in (place, place + 1))
        for middles, tails in self._endings(cube_group.towers - sum(cube_group.detail)):
            for some in np.array_split(
                middles, -(-len(middles) * len(tails) // _CANDIDATES_PER_CALL)
            ):
                step = max(1, _CANDIDATES_PER_CALL // max(len(some) * len(tails), 16))
                for low in range(start, end, step):
                    i, j = np.divmod(np.arange(low, min(low + step, end)), len(second))
                    yield first[i] | second[j], some, tails


def _deal(units: Sequence[int], symmetries: Sequence[Permutation]) -> list[list[int]]:
    """Four groups. The last is filled before the two in the middle, to make one loop long."""
    classes = {tuple(sorted({moved(unit, symmetry) for symmetry in symmetries})) for unit in units}
    first: list[int] = []
    for members in sorted(classes, key=lambda members: (-len(members), members)):
        if len(first) + len(members) <= _GROUP:
            first += members
    rest = [unit for unit in units if unit not in first]
    return [first, rest[2 * _GROUP :], rest[_GROUP : 2 * _GROUP], rest[:_GROUP]]


def _by_towers(subsets: Bits, search: Search) -> dict[int, Bits]:
    towers = arrays.tower_totals(subsets)
    lists = {count: subsets[towers == count] for count in range(tower_counts(search).stop)}
    return {count: members for count, members in lists.items() if len(members)}
