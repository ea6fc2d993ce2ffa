"""One program for all 646 legal boards."""

import json
import subprocess
import sys

import pytest

import solver
from solver.robot.export.programs import compiled_size_bound
from tests.commands import PUZZLES, RESULTS
from tests.robot.export import hubs

pytestmark = pytest.mark.xdist_group("programs for all boards")

CENSUS = (RESULTS / "census-5x5.jsonl").read_text(encoding="utf-8").splitlines()
BOARDS = [json.loads(line)["board"] for line in CENSUS]


@pytest.fixture(scope="module")
def plans():
    return solver.plan_rounds(BOARDS, robot=solver.read_profile(PUZZLES / "robot-recommended.toml"))


@pytest.mark.parametrize("to", hubs.HUBS)
def test_one_tracking_program_plays_any_board(plans, to, tmp_path):
    plans = [hubs.rewired(plan, to) for plan in plans[:: 1 if to == "pybricks" else 20]]
    program, chosen = solver.export_plans(plans, to=to), plans[:: len(plans) // 5]
    jobs = [
        hubs.job(
            to, plan.robot, plan.board, presses=hubs.entering(plan.board, to), errors="careful"
        )
        for plan in chosen
    ]
    for plan, report in zip(chosen, hubs.run(program, jobs, tmp_path), strict=True):
        assert hubs.cells_at_beeps(report, 15) == hubs.ideal(plan.board)
    subprocess.run([sys.executable, "-m", "mpy_cross", "main.py"], cwd=tmp_path, check=True)
    assert (
        (tmp_path / "main.mpy").stat().st_size
        <= compiled_size_bound(program)
        < len(program)
        < 100_000
    )
    assert_unpacks_to_the_steps(program, plans)


def assert_unpacks_to_the_steps(program, plans):
    """For every board, with the robot's actions replaced by note-taking."""
    done = []
    ops = {op: op for op in ("turn", "straight", "release", "beep")} | {"pick_up": "grab"}
    names = {name: lambda amount=0, op=op: done.append((op, amount)) for name, op in ops.items()}
    exec(program[program.index("# ---- The rounds") : program.index("def enter_board")], names)
    for index, plan in enumerate(plans):
        done.clear()
        names["play_packed"](index)
        assert done == [(step.op, round(step.mm + step.deg, 2)) for step in plan.steps]
        assert names["number_at"](names["BOARDS"], index, names["BOARD_DIGITS"]) == plan.board.bits
