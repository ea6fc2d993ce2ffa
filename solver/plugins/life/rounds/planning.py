"""Plans the round of one board, or of many."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from solver.core.errors import InputError, SettingError, warn
from solver.core.limits import MAX_MOVES_IN_A_GENERATION, MAX_PLANNED_SIDE, check_limit
from solver.core.terminal import Progress, no_progress
from solver.plugins.life.board import Board, Size, as_board
from solver.plugins.life.regulations import USUAL, Regulations, in_force, said, table_of
from solver.plugins.life.rounds.plan import NoPlanError, Plan
from solver.plugins.life.rule import Rule
from solver.plugins.life.scoring import points_for, score_round
from solver.robot.fitting import fitted
from solver.robot.planner.cures import cures
from solver.robot.planner.routes import Planner, Route
from solver.robot.profile import Profile
from solver.robot.simulator.world import simulate
from solver.robot.steps import Pose, Step
from solver.robot.table import Table

_WORTH_A_WARNING_S = 60


def plan_round(
    board: Board | str,
    *,
    robot: Profile | None = None,
    rule: Rule | str = USUAL.rule,
    generations: int = USUAL.generations,
    regulations: Regulations | None = None,
    partial: bool = False,
) -> Plan:
    """The quickest perfect round or, if that overruns, the best score found that fits.

    Where the robot cannot build a generation at all, it raises `NoPlanError`, or with `partial`
    gives the best score found.

    >>> plan = plan_round("...../...../.###./...../.....")
    >>> plan.score, plan.moves, plan.optimal
    (120, 16, True)
    """
    [result] = plan_rounds(
        [board],
        robot=robot,
        rule=rule,
        generations=generations,
        regulations=regulations,
        partial=partial,
    )
    if isinstance(result, NoPlanError):
        if result.generation == 0:
            raise InputError(result.reason)
        raise result
    return result


def plan_rounds(
    boards: Iterable[Board | str],
    *,
    robot: Profile | None = None,
    rule: Rule | str = USUAL.rule,
    generations: int = USUAL.generations,
    regulations: Regulations | None = None,
    partial: bool = False,
    progress: Progress = no_progress,
) -> tuple[Plan | NoPlanError, ...]:
    """As `plan_round` for each board, but far quicker; an error is returned in its plan's place."""
    starts = list(map(as_board, boards))

    @cache
    def planner(size: Size) -> RoundPlanner:
        own = in_force(regulations, rule=rule, size=size)
        return RoundPlanner(robot or Profile(), own, generations=said(generations, own.generations))

    if len(starts) == 1:
        return (planner(starts[0].size).plan_alone(starts[0], partial=partial, progress=progress),)
    found: dict[Board, Plan | NoPlanError] = {}
    distinct = dict.fromkeys(starts)
    for size in dict.fromkeys(board.size for board in starts):
        alike = [board for board in distinct if board.size == size]
        for result in planner(size).plans(alike, partial=partial):
            found[result.board] = result
            progress(len(found), len(distinct))
    return tuple(found[board] for board in starts)


class Opening(NamedTuple):
    """What the robot does before it sets out for the first tower, such as a scan of the board."""

    pose: Pose
    """Where it ends: the robot's start spot, or one of the `starts` of the `RoundPlanner`."""
    seconds: float = 0
    steps: tuple[Step, ...] = ()


class RoundPlanner:
    """Plans board after board for one robot, sharing the work between them."""

    def __init__(
        self,
        robot: Profile,
        regulations: Regulations,
        *,
        generations: int | None = None,
        starts: Iterable[Pose] = (),
    ) -> None:
        """`starts` are the poses, square to the grid, at which an `Opening` may end."""
        most = regulations.generations
        self._generations = most if generations is None else generations
        if not 1 <= self._generations <= most:
            raise InputError(f"a round has 1 to {most} generations, not {generations}")
        self._regulations, self.table = regulations, table_of(regulations)
        self.robot = fitted(robot, self.table, regulations.start)
        self._starts = list(starts)
        self._no_opening = Opening(self.robot.start.pose)
        self._series, self._obstacle = cache(self._evolve), cache(self._find_obstacle)
        _check_start(self.table, self.robot)

    @cached_property
    def _planner(self) -> Planner:
        return Planner(self.robot, self.table, self._starts)

    def full_seconds(self, board: Board) -> float | None:
        """What a board's whole round takes, however long that is; None where it has no plan."""
        route = (
            None
            if self._obstacle(board)
            else self._planner.whole(self._series(board), self.robot.start.pose)
        )
        return None if route is None else round(route.seconds, 3)

    def seconds_from(self, board: Board, poses: Iterable[Pose]) -> list[float]:
        """What the whole round takes from each of some `starts`; infinity where it has no plan."""
        if self._obstacle(board):
            return [math.inf for _ in poses]
        return [self._planner.seconds_from(self._series(board), pose) for pose in poses]

    def plan_alone(self, board: Board, *, partial: bool, progress: Progress) -> Plan | NoPlanError:
        """A refusal also names the settings that would cure it, which takes longer."""
        [result] = self.plans([board], partial=partial, progress=progress)
        if isinstance(result, Plan) or result.cell is None:
            return result

        def works(robot: Profile) -> bool:
            return Planner(robot, self.table).can_build(self._series(board), self.robot.start.pose)

        if not (found := " or ".join(cures(self.robot, self.table, works))):
            return result
        reason = f"{result.reason}; it builds every generation with {found}"
        return NoPlanError(board, result.generation, result.cell, reason, proven=result.proven)

    def plans(
        self,
        boards: Sequence[Board],
        *,
        openings: Mapping[Board, Opening] | None = None,
        partial: bool = False,
        progress: Progress = no_progress,
    ) -> Iterator[Plan | NoPlanError]:
        """Those that are cut down come last. `progress` follows each search for each board."""
        yield from filter(None, map(self._obstacle, boards))
        if not (
            rounds := {each: self._series(each) for each in boards if not self._obstacle(each)}
        ):
            return
        planner, round_s = self._planner, self._regulations.round_s
        openings = dict.fromkeys(rounds, self._no_opening) | dict(openings or {})
        _warn_if_slow("planning", planner.work_seconds(rounds.values()))
        problems: dict[Board, str | None] = {}
        for board, series in rounds.items():
            start, limit_s = openings[board].pose, max(0, round_s - openings[board].seconds)
            route = planner.whole(series, start, progress)
            if route and route.seconds <= limit_s:
                yield self._as_plan(board, openings[board], route, None)
            elif route or not (block := planner.obstacle(series, start, limit_s)):
                problems[board] = None
            elif partial:
                problems[board] = f"generation {block.generation}: {block.reason}"
            else:
                cell = divmod(block.cell, board.cols)
                yield NoPlanError(board, block.generation, cell, block.reason, proven=block.proven)
        seconds = planner.salvage_seconds(len(problems) * self._generations)
        _warn_if_slow("finding the best scores for rounds that cannot be whole", seconds)
        for board, problem in problems.items():
            start, limit_s = openings[board].pose, max(0, round_s - openings[board].seconds)
            route = planner.salvage(rounds[board], start, limit_s, _towers_counted, progress)
            yield self._as_plan(board, openings[board], route, problem)

    def _as_plan(self, board: Board, opening: Opening, route: Route, problem: str | None) -> Plan:
        regulations, observed = self._regulations, [Board(*board.size, at) for at in route.shown]
        return Plan(
            board=board,
            rule=regulations.rule,
            regulations=regulations,
            robot=self.robot,
            steps=opening.steps + route.steps,
            seconds=round(opening.seconds + route.seconds, 3),
            score=score_round(board, observed, regulations=regulations).total,
            optimal=route.optimal,
            full_seconds=round(opening.seconds + route.full_seconds, 3),
            score_bound=None if route.bound is None else route.bound * regulations.points,
            problem=problem,
        )

    def _evolve(self, board: Board) -> list[int]:
        return [each.bits for each in self._regulations.rule.evolve(board, self._generations)]

    def _find_obstacle(self, board: Board) -> NoPlanError | None:
        """What rules a plan out before any search."""
        if fault := simulate(self.robot, self.table, board.bits, ()).fault:
            return NoPlanError(board, 0, None, f"start.x_mm, start.y_mm: there, {fault.reason}")
        for generation, (before, after) in enumerate(pairwise(self._series(board)), 1):
            if after.bit_count() != board.towers:
                reason = f"the tower count changes from {board.towers} to {after.bit_count()}"
                return NoPlanError(
                    board, generation, None, f"{reason}, and a robot only moves towers"
                )
            moves = (before & ~after).bit_count()
            check_limit(
                moves, MAX_MOVES_IN_A_GENERATION, f"towers to move in generation {generation}"
            )
        return None


def _warn_if_slow(work: str, seconds: float) -> None:
    if seconds > _WORTH_A_WARNING_S:
        warn(f"{work} may take about {math.ceil(seconds / 60)} minutes")


def _towers_counted(before: int, now: int) -> int:
    return points_for((before, now), 1)[1]


def _check_start(table: Table, profile: Profile) -> None:
    check_limit(max(table.rows, table.cols), MAX_PLANNED_SIDE, "rows or columns to plan a round on")
    left, top, right, bottom = table.around(profile.table.room_mm)
    for key, low, high in (("x_mm", left, right), ("y_mm", top, bottom)):
        if not low <= (value := getattr(profile.start, key)) <= high:
            room = f"table.room_mm keeps the axle from {low:g} to {high:g}"
            raise SettingError(f"start.{key}", f"it is {value:g}, but {room}")
    if fault := simulate(profile, table, 0, ()).fault:
        raise SettingError("start.x_mm, start.y_mm", f"there, {fault.reason}")
