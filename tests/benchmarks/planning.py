"""The planner against optimal Fast Downward on our own PDDL, and on one board and on all."""

import re
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from solver.plugins.life.rounds.export import export_plans
from solver.plugins.life.rounds.planning import plan_round
from tests.benchmarks.harness import measure, record, table
from tests.commands import RESULTS, SOLVER

BOARD = "...../..#.#/.#.##/..##./..###"
HARDEST = "..#.#/#.##./...##/...../##..#"
SINGLE_BOARDS = {
    "quickest round": "...##/....#/.#.#./#..../##...",
    "fewest moves": BOARD,
    "six towers": "...#./#..#./#..#./..#../.....",
    "overruns, so is also cut down": HARDEST,
}
# `fast-downward-opt` is A* with LM-cut. Three generations take it most of this benchmark's time.
CONTESTS = [("astar(lmcut())", BOARD, 3), ("astar(blind())", BOARD, 8)]
PROTOTYPE_CPU_SECONDS = 36


def against_fast_downward(search, board, generations, folder):
    plan = plan_round(board, generations=generations)
    for part in ("domain", "problem"):
        (folder / part).write_text(export_plans(plan, to=f"pddl-{part}"), encoding="utf-8")
    driver = files("up_fast_downward") / "downward" / "fast-downward.py"
    scratch = ["--plan-file", folder / "plan", "--sas-file", folder / "sas"]
    task = [folder / "domain", folder / "problem", "--search", search]
    theirs = measure([sys.executable, driver, *scratch, *task])
    cost = int(re.search(rb"Plan cost: (\d+)", theirs.stdout)[1])
    assert export_plans(plan, to="pddl-plan").endswith(f"; cost = {cost}\n")
    ours = measure(
        [*SOLVER, "life", "plan", board, "--generations", generations], repeat=5, warm=True
    )
    assert f"Time: {cost / 1e6:.1f} s".encode() in ours.stdout
    times = f"{theirs.cpu:.1f} s", f"{ours.cpu:.2f} s", f"{theirs.cpu / ours.cpu:.0f}×"
    return [f"`{search}`", generations, f"{cost / 1e6:.6f} s", *times]


def one_board(label, board):
    run = measure([*SOLVER, "life", "plan", board], repeat=3)
    assert run.code == 0
    return [f"`{board}`", label, f"{run.wall:.2f} s", f"{run.cpu:.2f} s"]


def all_boards():
    run = measure([*SOLVER, "life", "plan", "--all"])
    assert run.stdout == (RESULTS / "plans.csv").read_bytes()
    ratio = PROTOTYPE_CPU_SECONDS / run.cpu
    return [f"{run.wall:.1f} s", f"{run.cpu:.1f} s", f"{run.megabytes:.0f} MB", f"{ratio:.1f}×"]


def main():
    with tempfile.TemporaryDirectory() as folder:
        contests = [against_fast_downward(*contest, Path(folder)) for contest in CONTESTS]
    record(
        "planning",
        "Planning the robot's round",
        "## Against optimal Fast Downward",
        f"Whole commands, in CPU time, on the first generations of `{BOARD}`. Fast Downward gets "
        "the exported PDDL, and both find the same cost to the microsecond. LM-cut is the search "
        "of `up-fast-downward`'s optimal engine; three generations take it most of the three "
        "minutes that this benchmark has. Blind search suits this task far better, and finishes "
        "the round.",
        table(["Search", "Generations", "Cost", "Fast Downward", "solver", "Ratio"], contests),
        "## One board, as a warm command",
        table(["Board", "", "Wall", "CPU"], [one_board(*each) for each in SINGLE_BOARDS.items()]),
        "## All 646 boards",
        f"`solver life plan --all`, census included. The ratio is to {PROTOTYPE_CPU_SECONDS} "
        "CPU-seconds, recorded for an untuned C++ search on such a machine, and not re-run.",
        table(["Wall", "CPU", "Memory", "Ratio"], [all_boards()]),
    )


if __name__ == "__main__":
    main()
