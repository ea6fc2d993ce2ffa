"""Cost grows no faster than the job: each reader at a large size, and at ten times that."""

import json
import tempfile
from pathlib import Path

from tests.benchmarks.harness import measure, record, table
from tests.commands import SOLVER

BLINKER = "...../...../.###./...../....."


def grid(rows, cell="{}", gap=" "):
    return [gap.join(cell.format((r + c) % 4) for c in range(100)) for r in range(rows)]


def plan(steps):
    turns = [{"op": "turn", "deg": 1 - 2 * (n % 2)} for n in range(steps)]
    return json.dumps({"board": BLINKER, "steps": turns})


def search(pins):
    pin = '[[pin]]\ngeneration = 1\ncells = "???/?#?/???"\n'
    return 'kind = "life"\nsize = "3x3"\n' + pin * pins


JOBS = {  # the size, and the file of a given size
    "Sandpile rows of 100, plain": (2000, lambda n: "\n".join(grid(n))),
    "The same, quoted with decimal commas": (500, lambda n: "\n".join(grid(n, '"{},0"', ";"))),
    "The same, as nested lists": (2000, lambda n: "[[" + "],\n[".join(grid(n, gap=", ")) + "]]"),
    "Dig steps in words": (
        20_000,
        lambda n: "Title\n" + "right,2\ndown,2\nleft,2\nup,2\n" * (n // 4),
    ),
    "Comment lines above a board": (5000, lambda n: "# a comment\n" * n + BLINKER),
    "Pins in a search": (100, search),
    "Steps in a plan": (1000, plan),
}


def main():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "puzzle.txt"
        for name, (size, text) in JOBS.items():
            runs = []
            for scaled in (size, 10 * size):
                path.write_text(text(scaled), encoding="utf-8")
                runs.append(measure([*SOLVER, "solve", path], repeat=3, warm=True))
                assert runs[-1].code == 0
            times = [f"{run.wall:.2f} s, {run.megabytes:.0f} MB" for run in runs]
            rows.append([name, f"{size:,}", *times, f"{runs[1].wall / runs[0].wall:.1f}×"])
    record(
        "scaling",
        "Ten times the input",
        "Whole warm `solve` commands, start-up included; the median of three.",
        table(["Input", "Size", "At that size", "At ten times", "Time grows"], rows),
    )


if __name__ == "__main__":
    main()
