"""The score of a round: 5 × (Z₁ + Σ min(Zᵢ, Zᵢ₋₁)), where Zₙ counts the right towers at beep n."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from solver.core.errors import InputError
from solver.plugins.life import contest
from solver.plugins.life.board import Board, as_board, moves_between, spell_size
from solver.plugins.life.rule import Rule, as_rule


@dataclass(frozen=True)
class Score:
    """`correct` is Z₁…Z₈. `voided` says for each why it is 0 regardless, or is None."""

    correct: tuple[int, ...]
    voided: tuple[str | None, ...]

    @property
    def points(self) -> tuple[int, ...]:
        """What each generation earned."""
        return points_for(self.correct)

    @property
    def total(self) -> int:
        return sum(self.points)


def score_round(
    board: Board | str,
    observed: Sequence[Board | str],
    *,
    beeps: Sequence[float] | None = None,
    rule: Rule | str = contest.RULE,
) -> Score:
    """Score the boards seen at each beep. `beeps` gives their times, so that late ones earn 0.

    >>> score_round("...../...../.###./...../.....", ["...../..#../..#../..#../....."]).total
    15
    """
    start, seen = as_board(board), [as_board(each) for each in observed]
    _check_round(start, seen, beeps)
    ideal = as_rule(rule).evolve(start, contest.GENERATIONS)[1:]
    voided = tuple(_why_void(seen, beeps, index) for index in range(contest.GENERATIONS))
    correct = tuple(
        0 if reason else (seen[index].bits & ideal[index].bits).bit_count()
        for index, reason in enumerate(voided)
    )
    return Score(correct, voided)


def points_for(correct: Sequence[int]) -> tuple[int, ...]:
    counted = (*correct[:1], *map(min, pairwise(correct)))
    return tuple(contest.POINTS_PER_TOWER * count for count in counted)


def perfect_score(history: Sequence[Board]) -> int:
    """The score for building each generation after the first as well as its towers allow."""
    moves = [moves_between(*pair) for pair in pairwise(history)]
    return perfect_score_of([board.towers for board in history], moves)


def perfect_score_of(towers: Sequence[int], moves: Sequence[int]) -> int:
    """The same from counts alone: of towers from generation 0, and of moves from generation 1."""
    correct = [
        0 if index and not moves[index] else min(count, towers[0])
        for index, count in enumerate(towers[1:])
    ]
    return sum(points_for(correct))


def check_length(boards: int) -> None:
    if boards > contest.GENERATIONS:
        raise InputError(
            f"generation {contest.GENERATIONS + 1}: a round has only {contest.GENERATIONS} "
            f"generations, but there are {boards} boards"
        )


def _why_void(seen: Sequence[Board], beeps: Sequence[float] | None, index: int) -> str | None:
    if index >= len(seen):
        return "not signalled"
    if beeps is not None and beeps[index] > contest.ROUND_SECONDS:
        return f"signalled after {contest.ROUND_SECONDS} s"
    if index and seen[index] == seen[index - 1]:
        return "same as at the beep before"
    return None


def _check_round(start: Board, seen: Sequence[Board], beeps: Sequence[float] | None) -> None:
    check_length(len(seen))
    for generation, board in enumerate(seen, 1):
        if board.size != start.size:
            raise InputError(
                f"generation {generation}: the board is {spell_size(board.size)}, "
                f"but the start is {spell_size(start.size)}"
            )
        if board.towers > start.towers:
            raise InputError(
                f"generation {generation}: there are {board.towers} towers, "
                f"but the round began with {start.towers}"
            )
    if beeps is not None:
        if len(beeps) != len(seen):
            raise InputError(f"there are {len(beeps)} beep times for {len(seen)} boards")
        for generation, (before, time) in enumerate(pairwise([0, *beeps]), 1):
            if not time >= before:
                raise InputError(
                    f"generation {generation}: its beep time {time:g} s goes backwards"
                )
