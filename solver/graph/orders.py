"""Which orders of moves are tried in building one generation, and what they pass through.

Some cells must be emptied and as many must be filled. Any tower may go to any of those, at any
time. What is left to do depends only on *which* cells are done, so the (k!)² orders of k moves pass
through only C(2k, k) arrangements with the gripper empty.
"""

from collections.abc import Sequence
from itertools import combinations

from solver.graph.model import bit_set

EVERY_ORDER_UP_TO = 7
"""Seven moves pass through 3,432 arrangements, and each further move nearly quadruples that."""

_WINDOW = 5
"""With more moves, the cells keep to a preferred order, and only this many may swap at a time."""


def arrangements_by_stage(
    before: int, to_empty: Sequence[int], to_fill: Sequence[int]
) -> list[list[int]]:
    """List the arrangements that can stand after no trip, after one trip, and so on.

    The robot holds a tower at the odd stages. Each list of cells is in its preferred order, which
    matters only if there are too many moves to try every order.
    """
    emptied, filled = _possible_firsts(to_empty), _possible_firsts(to_fill)
    stages = []
    for trips in range(2 * len(to_empty) + 1):
        lifts, releases = (trips + 1) // 2, trips // 2
        stage = [before & ~gone | new for gone in emptied[lifts] for new in filled[releases]]
        stages.append(sorted(stage))
    return stages


def count_arrangements(moves: int) -> int:
    """Count the arrangements that a generation of so many moves passes with the gripper empty."""
    return sum(len(subsets) ** 2 for subsets in _possible_firsts(range(moves)))


def _possible_firsts(cells: Sequence[int]) -> list[list[int]]:
    """For each count from none to all, list the bit sets of cells that may be done first."""
    window = len(cells) if len(cells) <= EVERY_ORDER_UP_TO else _WINDOW
    by_count = []
    for count in range(len(cells) + 1):
        # The window is centred on the next cell that is due. All before it are done, none after.
        start = max(0, min(count - window // 2, len(cells) - window))
        choices = combinations(cells[start : start + window], count - start)
        by_count.append([bit_set([*cells[:start], *chosen]) for chosen in choices])
    return by_count
