"""Rehearses a plan: plays its exported program many times on an imperfect table, and scores it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from solver.core.errors import InputError, argument
from solver.core.limits import MAX_REHEARSED_ROUNDS, check_limit
from solver.core.terminal import Progress, no_progress
from solver.plugins.life.board import Board, Cell
from solver.plugins.life.regulations import table_of
from solver.plugins.life.rounds.export import HUBS, checked_target, export_plans
from solver.plugins.life.rounds.plan import Plan
from solver.plugins.life.rounds.replay import Replay, clean_replay
from solver.plugins.life.scoring import score_round
from solver.robot.export.firmware import FIRMWARES
from solver.robot.simulator.imperfections import Imperfections, as_imperfections
from solver.robot.simulator.program_runner import ProgramRunner, RunResult, describe_run
from solver.robot.simulator.world import Fault, Moment, live_cells

REASONS = {
    "jaw": "a jaw hits the tower that it comes for",
    "touch": "the robot touches a standing tower",
    "miss": "the jaws shut on nothing",
    "misplaced": "a tower is not on its cell at the beep",
    "edge": "the robot reaches the edge of the table",
    "late": "the time runs out",
    "stopped": "the program stops",
}


class Failure(NamedTuple):
    """The first thing that went wrong in a round. `cause` is a key of `REASONS`."""

    cause: str
    generation: int
    cell: Cell | None


class FailureGroup(NamedTuple):
    """The rounds that failed alike, and the number of the first, counting from 1."""

    cause: str
    generation: int
    cell: Cell | None
    rounds: int
    first_run: int


@dataclass(frozen=True, kw_only=True)
class Rehearsal:
    """A round is perfect if it touches nothing, and shows each of the plan's boards in time."""

    plan: Plan = field(repr=False)
    hub: str
    errors: Imperfections = field(repr=False)
    seed: str
    runs: int
    perfect: float
    """The share of the rounds, from 0 to 1."""
    mean_score: float
    """A round ends at its first touch, and keeps the points of the beeps before it."""
    mean_seconds: float | None
    """Of the perfect rounds."""
    faults: tuple[FailureGroup, ...] = field(repr=False)
    """The commonest first."""

    def replay(self, run: int) -> Replay:
        """What happened in one of the rounds, counting from 1."""
        if not 1 <= run <= self.runs:
            raise InputError(f"the runs are numbered from 1 to {self.runs}, so there is no {run}")
        return Rehearser(self.plan, self.hub, self.errors).round(self.seed, run)[0]


def rehearse_plan(
    plan: Plan,
    *,
    errors: Imperfections | str = "ordinary",
    runs: int = 100,
    seed: int | str = 0,
    to: str | None = None,
    progress: Progress = no_progress,
) -> Rehearsal:
    """Play the program that `export_plans` writes. `errors` may be none, careful or ordinary."""
    check_runs(runs)
    hub, figures = checked_target(to, plan.robot, HUBS), as_imperfections(errors)
    director = Rehearser(plan, hub, figures)
    scores, times = [], []
    counts: Counter[Failure] = Counter()
    firsts: dict[Failure, int] = {}
    for run in range(1, runs + 1):
        replay, mishap = director.round(str(seed), run)
        scores.append(replay.score.total)
        if mishap:
            counts[mishap] += 1
            firsts.setdefault(mishap, run)
        else:
            times.append(replay.seconds)
        progress(run, runs)
    return Rehearsal(
        plan=plan,
        hub=hub,
        errors=figures,
        seed=str(seed),
        runs=runs,
        perfect=len(times) / runs,
        mean_score=round(fmean(scores), 2),
        mean_seconds=round(fmean(times), 2) if times else None,
        faults=tuple(
            FailureGroup(*each, count, firsts[each]) for each, count in counts.most_common()
        ),
    )


def check_runs(runs: int) -> None:
    if runs < 1:
        raise InputError(f"{argument('runs')} must be at least 1, not {runs}")
    check_limit(runs, MAX_REHEARSED_ROUNDS, "runs")


class Rehearser:
    """Plays one plan's program, and judges each round against the plan's own replay."""

    def __init__(self, plan: Plan, hub: str, errors: Imperfections) -> None:
        self._plan, self._table = plan, table_of(plan.regulations)
        ideal, limit = clean_replay(plan), plan.regulations.round_s
        self._wanted = ideal.observed[: sum(beep <= limit for beep in ideal.beeps)]
        self._presses = [FIRMWARES[hub].start]
        facts = describe_run(plan.robot, self._table, plan.board.bits, errors, limit)
        self._stage = ProgramRunner(export_plans(plan, to=hub), hub, facts)

    def round(self, seed: str, run: int) -> tuple[Replay, Failure | None]:
        """Each round has dice of its own, so it is the same however many others are played."""
        plan, table = self._plan, self._table
        played = self._stage.play(
            self._stage.new_robot(f"{seed}/{plan.board}/{run}", self._presses)
        )
        signals = [each for each in played.timeline if each.step.op == "beep"]
        signals = signals[: plan.regulations.generations]
        observed = tuple(
            Board(*plan.board.size, live_cells(table, each.towers)) for each in signals
        )
        beeps = tuple(round(each.end_s, 6) for each in signals)
        score = score_round(plan.board, observed, beeps=beeps, regulations=plan.regulations)
        fault = mishap = None
        if found := self._first_mishap(played, observed):
            number, mishap = found
            reason = played.printed[-1] if played.ending == "gave up" else REASONS[mishap.cause]
            step = played.timeline[number - 1].step if number else None
            struck = played.struck if number == len(played.timeline) else None
            fault = Fault(number, step, reason, struck, share=1)
        return Replay(played.timeline, observed, beeps, score, fault), mishap

    def _first_mishap(
        self, played: RunResult, observed: Sequence[Board]
    ) -> tuple[int, Failure] | None:
        """With the number of its step. A missed grab is to blame for whatever follows it."""
        generation, missed = 1, None
        for number, moment in enumerate(played.timeline, 1):
            if moment.step.op == "grab":
                miss = Failure("miss", generation, self._cell(*self._seat(moment)))
                if not moment.holding:
                    missed = missed or (number, miss)
                elif missed and missed[1] == miss:
                    missed = None  # a second try has caught it
            elif moment.step.op == "beep" and generation <= len(self._wanted):
                seen, wanted = observed[generation - 1], self._wanted[generation - 1]
                if round(moment.end_s, 6) > self._plan.regulations.round_s:
                    return missed or (number, Failure("late", generation, None))
                if seen != wanted:
                    cell = min(set(seen.cells) ^ set(wanted.cells))
                    return missed or (number, Failure("misplaced", generation, cell))
                generation += 1
        if not played.ending or generation > len(self._wanted) > 0:
            return None
        return missed or (len(played.timeline), self._ending(played, generation))

    def _ending(self, played: RunResult, generation: int) -> Failure:
        if played.struck is None:
            return Failure(
                played.ending if played.ending in REASONS else "stopped", generation, None
            )
        last, place = played.timeline[-1], played.struck[:2]
        comes_for_it = (
            last.step.mm > 0
            and not last.holding
            and math.dist(self._seat(last), place) < self._table.pitch_mm / 2
        )
        return Failure("jaw" if comes_for_it else "touch", generation, self._cell(*place))

    def _seat(self, moment: Moment) -> tuple[float, float]:
        return moment.after.ahead(self._plan.robot.gripper.reach_mm)

    def _cell(self, x: float, y: float) -> Cell:
        return round(y / self._table.pitch_mm), round(x / self._table.pitch_mm)
