"""Why a round earned less than it could have, in words."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from solver.plugins.life.board import Board, Cell
from solver.plugins.life.rounds.replay import Replay
from solver.plugins.life.scoring import best_score


class Loss(NamedTuple):
    """The points lost for one reason at beeps in a row."""

    beeps: range
    points: int
    reason: str


def losses(expected: Sequence[Board], replay: Replay, points: int) -> list[Loss]:
    """Return the points lost, by reason. `expected` begins with the start board."""
    best = (best_score(expected[: beep + 1], points) for beep in range(len(expected)))
    lost = {
        beep: after - before - replay.score.points[beep - 1]
        for beep, (before, after) in enumerate(pairwise(best), 1)
    }
    found = []
    for reason, run in groupby(lost, lambda beep: lost[beep] > 0 and _why(expected, replay, beep)):
        if reason:
            beeps = list(run)
            total = sum(lost[beep] for beep in beeps)
            found.append(Loss(range(beeps[0], beeps[-1] + 1), total, reason))
    return found


def _why(expected: Sequence[Board], replay: Replay, beep: int) -> str:
    score = replay.score
    if beep > len(replay.observed):
        return f"not signalled, since the {'round stops' if replay.fault else 'plan ends'} first"
    if voided := score.voided[beep - 1]:
        return voided
    wanted, seen = expected[beep].cells, replay.observed[beep - 1].cells
    reasons = []
    if missing := _outside(wanted, seen):
        stray = _outside(seen, wanted)
        reasons.append(f"no tower on {missing}" + (f", but on {stray} instead" if stray else ""))
    if beep > 1 and (before := score.correct[beep - 2]) < score.correct[beep - 1]:
        reasons.append(f"a beep counts no more towers than the one before, which had {before}")
    return "; ".join(reasons)


def _outside(cells: Sequence[Cell], others: Sequence[Cell]) -> str:
    return " and ".join(f"({row},{col})" for row, col in cells if (row, col) not in others)
