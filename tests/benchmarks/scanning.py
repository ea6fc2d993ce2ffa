"""What it costs a robot to find its board, against being told it."""

import json
import random
import tempfile
from pathlib import Path
from statistics import mean

import solver
from solver.robot.scanning.scan import empty_cells
from tests.benchmarks.harness import measure, record, table
from tests.commands import PUZZLES, SOLVER

ROBOTS = {"Recommended": "recommended", "Base kit": PUZZLES / "robot-base-kit.toml"}
RANDOM_BOARDS = 20_000


def planned(robot, *options):
    run = measure([*SOLVER, "life", "plan", "--all", "--robot", robot, "--json", *options])
    assert run.code == 0
    return list(map(json.loads, run.stdout.splitlines()))


def times(name, told, scanning):
    assert [plan["score"] for plan in scanning] == [plan["score"] for plan in told]
    added = [one["seconds"] - other["seconds"] for one, other in zip(scanning, told, strict=True)]
    return [
        name,
        *(f"{mean(plan['seconds'] for plan in plans):.1f} s" for plans in (told, scanning)),
        f"{min(added):.1f}, {mean(added):.1f}, {max(added):.1f} s",
        f"{max(plan['seconds'] for plan in scanning):.1f} s",
        f"{mean(len(plan['scan']['remaining']) for plan in scanning):.1f}",
    ]


def export(hub, folder):
    program = folder / "main.py"
    options = "--all", "--scan", "--robot", "recommended", "--to", hub, "--output", program
    run = measure([*SOLVER, "life", "export", *options])
    assert run.code == 0
    kilobytes = program.stat().st_size / 1000
    return [hub, f"{run.cpu:.1f} s", f"{run.megabytes:.0f} MB", f"{kilobytes:.0f} KB"]


def mistaken(label, boards, plans):
    """The share of these boards that pass every look of some plan's scan, and of the whole lap."""
    looks = [
        tuple(5 * row + col for row, col in each["cells"]) for each in plans[0]["scan"]["looks"]
    ]

    def seen(bits):
        return tuple(empty_cells(cells, bits) for cells in looks)

    taken = {
        solver.Board.parse(each["board"]).bits: len(each["scan"]["remaining"]) for each in plans
    }
    at_stops, on_lap = {seen(bits)[:count] for bits, count in taken.items()}, set(map(seen, taken))
    others = [seen(bits) for bits in boards if bits not in taken]
    early = mean(any(each[:count] in at_stops for count in range(21)) for each in others)
    return [
        label,
        f"{len(others):,}",
        f"{early:.1%}",
        f"{mean(each in on_lap for each in others):.1%}",
    ]


def main():
    plans = {name: (planned(robot), planned(robot, "--scan")) for name, robot in ROBOTS.items()}
    with tempfile.TemporaryDirectory() as folder:
        exports = [export(hub, Path(folder)) for hub in ("pybricks", "spike")]
    dice, scanning = random.Random(0), plans["Recommended"][1]
    picks = (dice.sample(range(25), dice.randint(1, 10)) for _ in range(RANDOM_BOARDS))
    scattered = [sum(1 << cell for cell in cells) for cells in picks]
    still = [board.bits for board in solver.enumerate_boards(solver.Search(allow_still=True))]
    record(
        "scanning",
        "Finding the board by scanning",
        "## Time",
        "All 646 boards, as planned. Each scores in full, with the scan as without it.",
        table(
            [
                "Robot",
                "Mean round, told",
                "Scanning",
                "Added: least, mean, most",
                "Longest",
                "Looks",
            ],
            [times(name, *both) for name, both in plans.items()],
        ),
        "## One program for all 646",
        "`life export --all --scan --robot recommended`: the census, the plans, a replay of each, "
        "and the program.",
        table(["Hub", "CPU", "Memory", "Program"], exports),
        "## Boards outside the list",
        "The share that a perfect sensor takes for one of the 646, because they look like it up to "
        "its stop. The last column is what a whole lap every time would leave.",
        table(
            ["Boards", "Count", "Mistaken", "After a whole lap"],
            [
                mistaken("1 to 10 towers, at random", scattered, scanning),
                mistaken("Legal only with `--allow-still`", still, scanning),
            ],
        ),
    )


if __name__ == "__main__":
    main()
