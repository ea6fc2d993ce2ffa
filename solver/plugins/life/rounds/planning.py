"""Plans the round of one board, or of many."""

from collections.abc import Iterable, Sequence
from functools import cache

from solver.core.errors import InputError
from solver.core.limits import MAX_MOVES_IN_A_GENERATION, MAX_PLANNED_SIDE, within
from solver.core.terminal import Progress, no_progress
from solver.plugins.life import contest
from solver.plugins.life.board import Board, as_board, moves_between
from solver.plugins.life.rounds.plan import NoPlanError, Plan
from solver.plugins.life.rule import Rule, as_rule
from solver.plugins.life.scoring import score_round
from solver.robot.planner import Blocked, Planner
from solver.robot.profile import Profile, ProfileError
from solver.robot.simulator import simulate
from solver.robot.table import Table

_BOARDS_THAT_REPAY_COMPILING = 10


def plan_round(
    board: Board | str,
    *,
    robot: Profile | None = None,
    rule: Rule | str = contest.RULE,
    generations: int = contest.GENERATIONS,
) -> Plan:
    """The quickest perfect round or, if that overruns, the best score found that fits.

    Raises `NoPlanError` where the robot cannot build a generation at all.

    >>> plan = plan_round("...../...../.###./...../.....")
    >>> plan.score, plan.moves, plan.optimal
    (120, 16, True)
    """
    [result] = plan_rounds([board], robot=robot, rule=rule, generations=generations)
    if isinstance(result, NoPlanError):
        if result.generation == 0:
            raise InputError(result.reason)
        raise result
    return result


def plan_rounds(
    boards: Iterable[Board | str],
    *,
    robot: Profile | None = None,
    rule: Rule | str = contest.RULE,
    generations: int = contest.GENERATIONS,
    progress: Progress = no_progress,
) -> tuple[Plan | NoPlanError, ...]:
    """As `plan_round` for each board, but far quicker; an error is returned in its plan's place."""
    if not 1 <= generations <= contest.GENERATIONS:
        raise InputError(f"a round has 1 to {contest.GENERATIONS} generations, not {generations}")
    starts, profile, rule = list(map(as_board, boards)), robot or Profile(), as_rule(rule)
    compiled = len(starts) >= _BOARDS_THAT_REPAY_COMPILING
    planners = cache(lambda table: Planner(profile, table, compiled=compiled))
    results: list[Plan | NoPlanError] = []
    for board in starts:
        table = _table_for(board, profile)
        history = rule.evolve(board, generations)
        obstacle = _obstacle(history, profile, table)
        results.append(obstacle or _plan(planners(table), history, profile, rule))
        progress(len(results), len(starts))
    return tuple(results)


def _table_for(board: Board, profile: Profile) -> Table:
    within(max(board.size), MAX_PLANNED_SIDE, "rows or columns to plan a round on")
    table = Table(*board.size)
    left, top, right, bottom = table.around(profile.table.room_mm)
    for key, low, high in (("x_mm", left, right), ("y_mm", top, bottom)):
        if not low <= (value := getattr(profile.start, key)) <= high:
            room = f"table.room_mm keeps the axle from {low:g} to {high:g}"
            raise ProfileError(f"start.{key}", f"it is {value:g}, but {room}")
    if fault := simulate(profile, table, 0, ()).fault:
        raise ProfileError("start.x_mm, start.y_mm", f"there, {fault.reason}")
    return table


def _obstacle(history: Sequence[Board], profile: Profile, table: Table) -> NoPlanError | None:
    """What rules a plan out before any search."""
    board = history[0]
    if fault := simulate(profile, table, board.bits, ()).fault:
        return NoPlanError(board, 0, None, f"start.x_mm, start.y_mm: there, {fault.reason}")
    for generation, target in enumerate(history[1:], 1):
        if target.towers != board.towers:
            reason = f"the tower count changes from {board.towers} to {target.towers}"
            return NoPlanError(board, generation, None, f"{reason}, and a robot only moves towers")
        moves = moves_between(history[generation - 1], target)
        within(moves, MAX_MOVES_IN_A_GENERATION, f"towers to move in generation {generation}")
    return None


def _plan(
    planner: Planner, history: Sequence[Board], profile: Profile, rule: Rule
) -> Plan | NoPlanError:
    board = history[0]

    @cache
    def score(shown: tuple[int, ...]) -> int:
        return score_round(board, [Board(*board.size, bits) for bits in shown], rule=rule).total

    series = [each.bits for each in history]
    route = planner.plan(series, limit_s=contest.ROUND_SECONDS, score=score)
    if isinstance(route, Blocked):
        cell = divmod(route.cell, board.cols)
        return NoPlanError(board, route.generation, cell, route.reason, proven=route.proven)
    return Plan(
        board=board,
        rule=rule,
        robot=profile,
        steps=route.steps,
        seconds=round(route.seconds, 3),
        score=score(route.shown),
        optimal=route.optimal,
        full_seconds=None if route.full_seconds is None else round(route.full_seconds, 3),
    )
