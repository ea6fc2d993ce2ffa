"""Chooses boards that are fair to each other, and times as few of them as it can.

A fair set lies within one *pool*: the boards of one score whose moves are within the spread. Its
times then lie within one window. So trying every pool and every window finds the largest fair
set, and a pool with too few symmetry classes to beat the best so far need never be timed.

All chance comes from SHA-256 of the seed and the board, which no machine or Python version changes.
"""

from bisect import insort
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256

from solver.plugins.life.board import Board


@dataclass(frozen=True)
class Candidate:
    board: Board
    symmetry_class: Board
    score: int
    moves: int


Timer = Callable[[Board], int | None]
"""A board's planned time in any one unit, or None where it cannot be played within the round."""

_Timed = tuple[int, int]  # a time, and a position in the pool
_BOARDS_FOR_AN_OVERRUN = 50  # a larger sample is given more patience


def choose_fair(
    candidates: Iterable[Candidate],
    count: int,
    *,
    seed: str,
    timer: Timer,
    move_spread: int,
    time_spread: int,
) -> list[Candidate]:
    """`count` fair boards or, where there are not so many, a largest fair set."""
    shuffled = sorted(candidates, key=lambda each: _lot(seed, each.board))
    pools = [
        [each for each in shuffled if each.score == score and 0 <= each.moves - low <= move_spread]
        for score, low in dict.fromkeys((each.score, each.moves) for each in shuffled)
    ]
    best: list[Candidate] = []
    # Pools that could fill the draw keep their drawn order. The others follow, largest first.
    for pool in sorted(pools, key=lambda pool: -min(_classes(pool), count)):
        most = min(_classes(pool), count)
        if most <= len(best):
            break
        best = max(best, _fill(pool, most, timer, time_spread), key=len)
    return best


def with_early_cutoff(timer: Timer, candidates: Sequence[Candidate]) -> Timer:
    """A timer that gives up on boards of one score and move count once most of them overrun.

    The largest fair set may then be missed, so it is for samples, which may miss it anyway.
    """
    kinds = {each.board: (each.score, each.moves) for each in candidates}
    patience = 1 + len(candidates) // _BOARDS_FOR_AN_OVERRUN
    excess: Counter[tuple[int, int]] = Counter()  # of overruns over boards that fit

    @cache
    def timed(board: Board) -> int | None:
        if excess[kinds[board]] >= patience:
            return None
        time = timer(board)
        excess[kinds[board]] += 1 if time is None else -1
        return time

    return timed


def _lot(seed: str, board: Board) -> bytes:
    return sha256(f"{seed}\n{board}".encode()).digest()


def _classes(pool: Sequence[Candidate]) -> int:
    return len({each.symmetry_class for each in pool})


def _fill(pool: Sequence[Candidate], count: int, timer: Timer, spread: int) -> list[Candidate]:
    """Time the pool's boards in order, until one window holds `count` classes."""
    timed: list[_Timed] = []
    window: Sequence[_Timed] = []
    for position, candidate in enumerate(pool):
        if (time := timer(candidate.board)) is not None:
            insort(timed, (time, position))
            classes, window = _fullest_window(pool, timed, spread)
            if classes == count:
                break
    firsts: dict[Board, Candidate] = {}
    for position in sorted(position for _, position in window):
        firsts.setdefault(pool[position].symmetry_class, pool[position])
    return list(firsts.values())


def _fullest_window(
    pool: Sequence[Candidate], timed: Sequence[_Timed], spread: int
) -> tuple[int, Sequence[_Timed]]:
    """The first run of times within the spread that has the most classes, and their number."""
    inside: Counter[Board] = Counter()
    most, span, first = 0, slice(0), 0
    for last, (time, position) in enumerate(timed):
        inside[pool[position].symmetry_class] += 1
        while time - timed[first][0] > spread:
            leaving = pool[timed[first][1]].symmetry_class
            inside[leaving] -= 1
            if not inside[leaving]:
                del inside[leaving]
            first += 1
        if len(inside) > most:
            most, span = len(inside), slice(first, last + 1)
    return most, timed[span]
