"""Plays a hub's program on the virtual robot, and tells what happened in the replayer's terms."""

import builtins
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from random import Random
from typing import Any, NamedTuple

from solver.robot.profile import Profile
from solver.robot.sections import SECTIONS
from solver.robot.simulator.imperfections import Imperfections
from solver.robot.simulator.virtual.conditions import Conditions
from solver.robot.simulator.virtual.mat import PlacedTower
from solver.robot.simulator.virtual.robot import LoggedStep, VirtualRobot
from solver.robot.simulator.virtual.running import run
from solver.robot.simulator.world import Moment, Tower
from solver.robot.steps import Pose, Step
from solver.robot.table import Table


class RunResult(NamedTuple):
    """One run. `ending` is a `RunOverError`'s cause, or empty if the program came to its end."""

    timeline: tuple[Moment, ...]
    ending: str
    struck: Tower | None
    printed: Sequence[str]


def describe_run(
    robot: Profile, table: Table, cells: int, errors: Imperfections, seconds: float
) -> dict[str, Any]:
    """The plain data of `Conditions`, for a robot that is truly as this profile says."""
    sections = {name: part for name, part in asdict(robot).items() if name in SECTIONS}
    sections["gripper"]["tip_mm"] = robot.gripper.tip
    return {
        "robot": sections,
        "table": asdict(table),
        "errors": asdict(errors),
        "towers": [table.centre(cell) for cell in table.cells if cells >> cell & 1],
        "seconds": seconds,
    }


facts_of = describe_run


class ProgramRunner:
    """A program, the firmware that it was written for, and the facts of the run."""

    def __init__(self, program: str, hub: str, facts: dict[str, Any]) -> None:
        self._code, self._hub, self._facts = compile(program, "main.py", "exec"), hub, facts

    def new_robot(self, seed: str, presses: Iterable[str]) -> VirtualRobot:
        return VirtualRobot(Conditions(self._facts, Random(seed)), presses)

    def play(self, robot: VirtualRobot) -> RunResult:
        over = run(self._code, self._hub, robot, _globals)
        timeline = tuple(_moments(robot.log, robot.started or 0))
        struck = _tower(over.tower) if over and over.tower else None
        return RunResult(timeline, over.cause if over else "", struck, robot.printed)


def _globals(find_module: Callable[..., object]) -> dict[str, object]:
    return {"__name__": "__main__", "__builtins__": vars(builtins) | {"__import__": find_module}}


def _moments(log: Iterable[LoggedStep], zero: float) -> Iterable[Moment]:
    standing: list[PlacedTower] = []
    towers: tuple[Tower, ...] = ()
    for logged in log:
        if logged.towers is not standing:
            standing, towers = logged.towers, tuple(map(_tower, logged.towers))
        op: Any = logged.op
        amount = round(logged.amount, 1)
        step = Step(op, mm=amount if op == "straight" else 0, deg=amount if op == "turn" else 0)
        before, after = _pose(*logged.before), _pose(*logged.after)
        yield Moment(
            step, logged.began - zero, logged.ended - zero, before, after, towers, logged.holding
        )


def _pose(place: complex, heading: float) -> Pose:
    return Pose(place.real, place.imag, math.degrees(heading) % 360)


def _tower(tower: PlacedTower) -> Tower:
    return Tower(tower.place.real, tower.place.imag, math.degrees(tower.angle) % 90)
