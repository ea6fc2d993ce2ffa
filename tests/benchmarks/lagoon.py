"""Whole lagoon commands: against shapely on simple plans, and on plans that cross themselves."""

import json
import random
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.harness import measure, record, table
from tests.commands import SOLVER
from tests.plugins.lagoon.reference import turning

PEER = [sys.executable, Path(__file__).with_name("lagoon_shapely.py")]


def terraces(chance, count, scale):
    """A simple trench of about `count` steps: a comb whose teeth have rough tops."""
    teeth, steps = 250, []
    for _ in range(teeth):
        steps.append(("R", 2))
        height, width = 0, 2
        for _ in range(count // teeth // 2 - 2):
            while (roof := chance.randint(1, 20 * scale)) == height:
                pass
            run = chance.randint(2, 5 * scale)
            steps += [("U" if roof > height else "D", abs(roof - height)), ("R", run)]
            height, width = roof, width + run
        steps += [("D", height + 2 * scale), ("L", width), ("D", 22 * scale)]
    return [*steps, ("L", 2), ("U", 24 * scale * teeth), ("R", 2)]


def write_plan(path, first, second=None):
    with path.open("w", encoding="utf-8") as file:
        for i, (direction, metres) in enumerate(first):
            colour = f" (#{second[i][1]:05x}{'RDLU'.index(second[i][0])})" if second else ""
            file.write(f"{direction} {metres}{colour}\n")
    return path


def solve(path, repeat):
    timing = measure([*SOLVER, "solve", path, "--json"], repeat=repeat)
    return timing, json.loads(timing.stdout)["result"]


def main():
    chance = random.Random(0)
    simple, crossing, seconds = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "plan.txt"
        for count in (1000, 10_000, 100_000):
            timing, result = solve(write_plan(path, turning(chance, count - 2, 10**6)), 3)
            assert result["part1_crosses"]
            crossing.append([f"{count:,}", f"{timing.wall:.2f} s", f"{timing.megabytes:.0f} MB"])
        for count in (100_000, 1_000_000):
            write_plan(path, terraces(chance, count, 1), terraces(chance, count, 50))
            ours, result = solve(path, 3)
            peer = measure([*PEER, path], repeat=3)
            assert not (result["part1_crosses"] or result["part2_crosses"])
            assert [result["part1"], result["part2"]] == list(map(int, peer.stdout.split()))
            ratio = f"**{peer.wall / ours.wall:.1f}×**"
            simple.append([f"{count:,}", f"{peer.wall:.2f} s", f"{ours.wall:.2f} s", ratio])
            seconds.append(ours.wall)
    record(
        "lagoon",
        "Lagoon",
        "Both parts of plans that never meet themselves, as whole commands. The peer, "
        "`tests/benchmarks/lagoon_shapely.py`, runs shapely's validity test and buffer. Both sides "
        "ran to the end, with nothing stopped or scaled, and the answers are equal.",
        table(["Steps", "shapely", "solver", "Ratio"], simple),
        f"Tenfold steps take **{seconds[1] / seconds[0]:.1f}×** as long (target: at most 15×).",
        "Random walks that cross themselves, with steps of up to 1,000 km. The peer did not run "
        "these:",
        table(["Steps", "solver", "Peak memory"], crossing),
    )


if __name__ == "__main__":
    main()
