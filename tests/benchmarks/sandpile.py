"""Whole sandpile commands against plain toppling on byte cells in vectorised C."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks.harness import compile_c, measure, record, table
from tests.commands import SOLVER

PILE_SIDE = 749  # the smallest square that holds 2**20 grains, and one cell more on each side
LOAD_THE_LOOP = """
import sys, solver.cli, solver.plugins.sandpile.kernel as kernel
kernel._loops()
sys.argv[1:] = "sandpile", "identity", "1"
solver.cli.main()
"""


def grid_in(timing):
    """The printed grid, cropped to its grains."""
    assert timing.code == 0
    lines = timing.stdout.splitlines()
    grid = np.frombuffer(b"".join(line[::2] for line in lines), np.uint8).reshape(len(lines), -1)
    rows, cols = np.nonzero(grid != ord("0"))
    return grid[rows.min() : rows.max() + 1, cols.min() : cols.max() + 1]


def saved(folder, name, grid):
    path = Path(folder) / f"{name}.txt"
    np.savetxt(path, grid, fmt="%d")
    return path


def main():
    with tempfile.TemporaryDirectory() as folder:
        baseline = compile_c("sandpile.c", folder)
        noise = saved(folder, "noise", np.random.default_rng(0).integers(0, 8, (768, 768)))
        tiny = saved(folder, "tiny", [[9]])
        full = saved(folder, "full", np.full((100, 100), 2**63 - 1))
        varied = saved(folder, "varied", np.random.default_rng(0).integers(0, 2**63, (100, 100)))
        races = {
            "one pile of 2²⁰ grains": (["sandpile", "pile", 2**20], ["pile", 2**20, PILE_SIDE], 5),
            "the 1024² identity": (["sandpile", "identity", 1024], ["identity", 1024], 20),
            "768² random values 0–7": (["solve", noise], ["file", noise, 768], 3),
        }
        alone = {
            "100² cells of 2⁶³−1": ["solve", full],
            "100² random values below 2⁶³": ["solve", varied],
            "one pile of 2²² grains": ["sandpile", "pile", 2**22],
            "the 2048² identity": ["sandpile", "identity", 2048],
        }
        ours = {
            name: measure([*SOLVER, *command], repeat=5, warm=True)
            for name, (command, _, _) in races.items()
        }
        start_up = measure([*SOLVER, "solve", tiny], repeat=5)
        loaded = measure([sys.executable, "-c", LOAD_THE_LOOP])
        others = {name: measure([*SOLVER, *command]) for name, command in alone.items()}
        theirs = {name: measure([baseline, *command]) for name, (_, command, _) in races.items()}

    rows = []
    for name, (_, _, target) in races.items():
        us, them = ours[name], theirs[name]
        grid = grid_in(us)
        assert np.array_equal(grid, grid_in(them)), name
        per_cell = [(us.megabytes - t.megabytes) * 2**20 / grid.size for t in (loaded, start_up)]
        times = f"{them.wall:.1f} s", f"{us.wall:.2f} s", f"{us.cpu:.2f} s"
        ratio = f"**{them.wall / us.wall:.1f}×**"
        rows.append([name, *times, ratio, f"{target}×", "{:.0f} ({:.0f})".format(*per_cell)])
    assert all(timing.code == 0 for timing in (start_up, loaded, *others.values()))
    record(
        "sandpile",
        "Sandpile",
        "The baseline is `tests/benchmarks/sandpile.c`, built with `-O3 -march=native`. Both sides "
        "are whole commands that print the grid. Every job ran to its end at full size, with "
        "nothing stopped or scaled, and the grids are equal. Ours is the median of five warm runs, "
        "and the baseline ran once.",
        table(["Job", "C", "solver", "solver, CPU", "Ratio", "Target", "Bytes a cell"], rows),
        f"The times include start-up: a command on one cell takes {start_up.wall:.2f} s. It peaks "
        f"at {start_up.megabytes:.0f} MB, or at {loaded.megabytes:.0f} MB with LLVM and the "
        "compiled loop loaded. Bytes a cell are the peak beyond the second figure, and in brackets "
        "beyond the first.",
        "The baseline did not run these jobs, so they have no ratio and no comparison of answers:",
        table(
            ["Job", "solver", "Peak memory"],
            [[name, f"{t.wall:.2f} s", f"{t.megabytes:.0f} MB"] for name, t in others.items()],
        ),
    )


if __name__ == "__main__":
    main()
