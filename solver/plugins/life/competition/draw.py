"""A seeded draw of boards that are fair to each other, from the census or a sample of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from solver.core.errors import InputError, SolverError, argument
from solver.core.reading.numbers import plural
from solver.core.terminal import Progress, no_progress
from solver.plugins.life.board import Board, Size
from solver.plugins.life.check import check_board
from solver.plugins.life.competition.fairness import Candidate, choose_fair, with_early_cutoff
from solver.plugins.life.competition.starts import legal_pools, listed_pool
from solver.plugins.life.regulations import COMPETITION, Regulations, amended, as_towers, in_force
from solver.plugins.life.rule import Rule
from solver.plugins.life.symmetry import canonical
from solver.robot.fitting import start_spot
from solver.robot.profile import Profile
from solver.robot.steps import Pose


class DrawnBoard(NamedTuple):
    """A board, the towers moved in its whole round, and its planned time to a tenth of a second."""

    board: Board
    moves: int
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Draw:
    """Boards that are fair to each other. The times hold for a robot that begins at `start`."""

    seed: str
    rule: Rule
    score: int
    start: Pose
    boards: tuple[DrawnBoard, ...]
    regulations: Regulations = field(default=COMPETITION, repr=False)

    def __post_init__(self) -> None:
        size = self.boards[0].board.size if self.boards else self.regulations.size
        own = amended(self.regulations, size=size, rule=self.rule, start=self.start)
        object.__setattr__(self, "regulations", own)

    def _repr_html_(self) -> str:
        from solver.plugins.life.pages.notebook import draw_html

        return draw_html(self)


class TooFewBoardsError(SolverError):
    """No fair draw is as large as the one asked for. The largest has `available` boards.

    Where only a sample of the legal starts was tried, `sample` is its size.
    """

    exit_code = 1

    def __init__(self, wanted: int, available: int, sample: int | None = None) -> None:
        if available:
            cause = (
                f"the largest fair draw has {plural(available, 'board')}, not {wanted:,}; "
                f"ask for fewer, or widen {argument('time_spread')} or {argument('move_spread')}"
            )
        else:
            cause = (
                "the robot can play 0 such boards in time; "
                f"check {argument('towers')}, {argument('robot')} and {argument('max_time')}"
            )
        if sample == 0:
            cause = "no legal start was found; check the size, the rule and the towers"
        elif sample:
            cause = f"in a sample of {plural(sample, 'legal start')}, {cause}"
        super().__init__(cause)
        self.wanted, self.available, self.sample = wanted, available, sample


def draw_boards(
    count: int,
    *,
    seed: str | int,
    among: Iterable[Board | str] | None = None,
    towers: tuple[int, int] | int | str | None = None,
    rule: Rule | str | None = None,
    robot: Profile | None = None,
    move_spread: int = 2,
    time_spread: float = 10,
    max_time: float | None = None,
    regulations: Regulations | None = None,
    progress: Progress = no_progress,
) -> Draw:
    """Draw legal boards of one best score, no two alike, that the robot can play in `max_time`.

    Their moves differ by at most `move_spread`, and their planned times by at most `time_spread`
    seconds. They come from `among`, or else from the census, or from a seeded sample where that is
    too large. `towers` keeps only the boards with so many. Raises `TooFewBoardsError`.
    """
    if count < 1:
        raise InputError(f"a draw needs 1 board or more, not {count}")
    if not (move_spread >= 0 and time_spread >= 0):
        raise InputError("a spread must be 0 or more")
    from solver.plugins.life.rounds.planning import RoundPlanner

    rules, robot = in_force(regulations, rule=rule), robot or Profile()
    max_time = rules.round_s if max_time is None else max_time
    if not 0 < max_time <= rules.round_s:
        raise InputError(f"{argument('max_time')} must lie within the round's {rules.round_s} s")
    words = _plain_seed(str(seed))
    rules_for = cache(lambda size: in_force(regulations, rule=rule, size=size))
    planner = cache(lambda size: RoundPlanner(robot, rules_for(size)))
    wanted = rules.towers if towers is None else as_towers(towers, rules.size)
    if among is None:
        planner(rules.size)  # a table or a robot that it refuses is refused before any census
        stocks = legal_pools(rules, wanted, count, words, progress)
    else:
        stocks = iter([listed_pool(among)])

    @cache
    def tenths(board: Board) -> int | None:
        """None also for a board with a tower under the robot's start spot, which has no plan."""
        progress(tenths.cache_info().currsize, len(stock.boards))
        if stock.sampled:  # its boards share little, so what a planner keeps would only pile up
            planner.cache_clear()
        time = planner(board.size).full_seconds(board)
        return None if time is None or time > max_time else round(time * 10)

    for stock in stocks:
        candidates = list(_candidates(stock.boards, wanted, rules_for))
        chosen = choose_fair(
            candidates,
            count,
            seed=words,
            timer=with_early_cutoff(tenths, candidates) if stock.sampled else tenths,
            move_spread=move_spread,
            time_spread=int(round(min(time_spread, rules.round_s) * 10, 6)),
        )
        if len(chosen) == count:
            break
    else:
        raise TooFewBoardsError(count, len(chosen), len(stock.boards) if stock.sampled else None)
    drawn = tuple(
        DrawnBoard(each.board, each.moves, (tenths(each.board) or 0) / 10) for each in chosen
    )
    return Draw(
        seed=words,
        rule=rules.rule,
        score=chosen[0].score,
        start=start_spot(robot, rules.start),
        boards=drawn,
        regulations=rules,
    )


def _plain_seed(seed: str) -> str:
    """The same words give the same draw, however a keyboard composes accents and spaces."""
    words = " ".join(normalize("NFC", seed).split())
    if not words or not words.isprintable():
        raise InputError("the seed must be a number or some words, such as 'spring final'")
    return words


def _candidates(
    boards: Iterable[Board], towers: tuple[int, int], rules_for: Callable[[Size], Regulations]
) -> Iterator[Candidate]:
    check_class = cache(lambda first: check_board(first, regulations=rules_for(first.size)))
    for board in boards:
        check = check_class(canonical(board))
        if check.legal and towers[0] <= board.towers <= towers[1]:
            yield Candidate(board, check.board, check.max_score, sum(check.moves))
