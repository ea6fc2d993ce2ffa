"""Replays a plan on the simulator, and scores what the referee would see."""

from dataclasses import dataclass, field

from solver.core.errors import SolverError
from solver.plugins.life.board import Board
from solver.plugins.life.regulations import table_of
from solver.plugins.life.rounds.plan import AnyPlan, Plan, as_plan
from solver.plugins.life.scoring import Score, score_round
from solver.robot.simulator.world import Fault, Moment, simulate


class ReplayError(SolverError):
    """A plan goes wrong when it is played."""

    exit_code = 1


@dataclass(frozen=True)
class Replay:
    """What happened, up to the end of the plan or to its first bad step."""

    timeline: tuple[Moment, ...] = field(repr=False)
    observed: tuple[Board, ...]
    """The board at each of the round's beeps."""
    beeps: tuple[float, ...]
    """When each of those beeps ended."""
    score: Score
    fault: Fault | None

    @property
    def seconds(self) -> float:
        return round(self.timeline[-1].end_s, 3) if self.timeline else 0


def replay_plan(plan: AnyPlan) -> Replay:
    """Play a plan's steps. The time and the score that it claims are not used."""
    plan = as_plan(plan)
    board = plan.board
    run = simulate(plan.robot, table_of(plan.regulations), board.bits, plan.steps)
    signals = run.signals[: plan.regulations.generations]
    observed = tuple(Board(*board.size, signal.cells) for signal in signals)
    beeps = tuple(signal.end_s for signal in signals)
    score = score_round(board, observed, beeps=beeps, regulations=plan.regulations)
    return Replay(run.timeline, observed, beeps, score, run.fault)


def clean_replay(plan: Plan) -> Replay:
    """Replay a plan, and raise if one of its steps goes wrong."""
    replay = replay_plan(plan)
    if replay.fault:
        raise ReplayError(f"the plan for {plan.board} fails its replay: {replay.fault}")
    return replay
