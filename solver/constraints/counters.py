"""Unary counters (Bailleux and Boufkhad's totalizer), in which equal sums are built once.

Unit propagation alone carries every bound through a totalizer, in both directions. Sharing its
nodes lets a clause learnt about one sum serve every constraint that contains it.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement

from solver.constraints.cnf import FALSE, TRUE, Cnf

Count = tuple[int, ...]  # literal i holds when the sum is more than i
_Box = tuple[int, int, int, int]  # the lowest and highest a, then the lowest and highest b


def at_least(count: Count, amount: int) -> int:
    """Return the literal that holds when the sum is `amount` or more."""
    return TRUE if amount <= 0 else count[amount - 1] if amount <= len(count) else FALSE


def count_of(literal: int) -> Count:
    """Return the sum that is 1 where the literal holds."""
    return () if literal == FALSE else (literal,)


class Counters:
    """Sums that are exact below `cap`, and saturate there. With `tight`, none may pass it."""

    def __init__(self, formula: Cnf, *, cap: int, tight: bool = False) -> None:
        self._formula, self._cap, self._tight = formula, cap, tight
        self._sums: dict[tuple[Count, Count], Count] = {}

    def of(self, literals: Sequence[int]) -> Count:
        return self.total([count_of(literal) for literal in literals])

    def total(self, counts: Sequence[Count]) -> Count:
        if len(counts) <= 1:
            return counts[0] if counts else ()
        middle = len(counts) // 2
        return self.add(self.total(counts[:middle]), self.total(counts[middle:]))

    def add(self, a: Count, b: Count) -> Count:
        if not a or not b:
            return a or b
        if (a, b) not in self._sums:
            self._sums[a, b] = self._sums[b, a] = self._adder(a, b)
        return self._sums[a, b]

    def _adder(self, a: Count, b: Count) -> Count:
        require = self._formula.require
        total = tuple(self._formula.variables(min(len(a) + len(b), self._cap)))
        # Padded, so that index i means "at least i".
        a, b, sums = (TRUE, *a, FALSE), (TRUE, *b, FALSE), (TRUE, *total, FALSE)
        highest = len(total) + self._tight
        for i in range(len(a) - 1):
            for j in range(min(len(b) - 1, highest - i + 1)):
                require(-a[i], -b[j], sums[i + j])
                if i + j < len(total):
                    require(a[i + 1], b[j + 1], -sums[i + j + 1])
        return total


def outside(a: Count, b: Count, fewest: int, most: int) -> list[tuple[int, ...]]:
    """Return clauses that all hold exactly when a + b is outside `fewest` to `most`.

    Adding a literal to each says "in this range, the literal holds", with no adder for the sum.
    Each clause rules out a largest box of (a, b) within the range.
    """
    return [
        (-at_least(a, a_low), at_least(a, a_high + 1), -at_least(b, b_low), at_least(b, b_high + 1))
        for a_low, a_high, b_low, b_high in _largest_boxes(len(a), len(b), fewest, most)
    ]


@cache
def _largest_boxes(a_top: int, b_top: int, fewest: int, most: int) -> list[_Box]:
    def holds(outer: _Box, inner: _Box) -> bool:
        return all(outer[i] <= inner[i] and inner[i + 1] <= outer[i + 1] for i in (0, 2))

    spans = combinations_with_replacement(range(a_top + 1), 2)
    boxes = [(low, high, max(0, fewest - low), min(b_top, most - high)) for low, high in spans]
    boxes = [box for box in boxes if box[2] <= box[3]]
    return [box for box in boxes if sum(holds(other, box) for other in boxes) == 1]
