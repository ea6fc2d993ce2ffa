"""Whole commands on graphs: a lattice against a queue in C, and long, thin graphs alone."""

import json
import tempfile
from itertools import pairwise, product
from pathlib import Path

import networkx as nx
import numpy as np

from tests.benchmarks.harness import compile_c, measure, record, table
from tests.commands import SOLVER

SIDE = 316
# The greatest value, well above what the lattice holds or only just; and the baseline's runs.
RACES = {11: 1, 7: 5}
STEPS = (0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1)
HEAP = 10**9
PATHS = 10_000, 100_000, 1_000_000
THIN_SIZE = 100_000


def lattice(side):
    """The six neighbours of each vertex of a rhombus. All beyond it is the sink, side²."""
    return [
        [
            (row + down) * side + col + right
            if 0 <= row + down < side and 0 <= col + right < side
            else side * side
            for down, right in STEPS
        ]
        for row, col in product(range(side), repeat=2)
    ]


def save(path, neighbours, grains):
    """As a graph's file, and as the arrays that the baseline reads."""
    size = len(neighbours)
    edges = [[v, w] for v, near in enumerate(neighbours) for w in near if w > v]
    graph = {"kind": "sandpile-graph", "edges": edges, "sink": size}
    text = json.dumps(graph | {"grains": dict(enumerate(map(int, grains)))})
    path.with_suffix(".json").write_text(text, encoding="utf-8")
    words = [size], np.arange(size + 1) * len(STEPS), np.ravel(neighbours), grains
    np.concatenate(words).astype(np.int32).tofile(path.with_suffix(".bin"))


def save_all(folder):
    neighbours, size = lattice(SIDE), SIDE**2
    for most in (*RACES, 0, 2**63 - 1):
        grains = np.random.default_rng(0).integers(0, most, size, endpoint=True)
        save(folder / f"to-{most}", neighbours, grains)
    save(folder / "heap", neighbours, 2**16 * (np.arange(size) == (size + SIDE) // 2))
    for side in (32, 64):
        save(folder / f"side-{side}", lattice(side), [0] * side**2)


def strip(width, size):
    """The edges of a grid of this width, whose first row is joined to the sink, 0."""
    along = [(max(0, vertex - width), vertex) for vertex in range(1, size + 1)]
    return along + [(vertex, vertex + 1) for vertex in range(1, size + 1) if vertex % width]


def thin_graphs():
    """Each graph's edges by its name. The heap goes on the vertex with the highest number."""
    size = THIN_SIZE
    return {f"a path of {length:,}": strip(1, length - 1) for length in PATHS} | {
        f"a random tree of {size:,}": list(nx.random_labeled_tree(size, seed=0).edges),
        f"a cycle of {size:,}": list(pairwise([*range(0, size, 2), *range(size - 1, 0, -2), 0])),
        f"a ladder of 2×{size // 2:,}": strip(2, size),
        f"a strip of 20×{size // 20:,}": strip(20, size),
    }


def time_thin_graphs(folder):
    timings = {}
    for name, edges in thin_graphs().items():
        last = max(map(max, edges))
        graph = {"kind": "sandpile-graph", "edges": edges, "sink": 0, "grains": {last: HEAP}}
        (folder / "thin.json").write_text(json.dumps(graph, separators=(",", ":")), "utf-8")
        command = [*SOLVER, "solve", folder / "thin.json", "--json"]
        timings[name] = measure(command, repeat=1 if last > THIN_SIZE else 3)
        result = json.loads(timings[name].stdout)["result"]
        if "path" in name:  # each vertex but the last keeps a grain, and the rest go on
            assert result["lost"] == HEAP - (last - 1)
            assert result["topplings"] == sum((HEAP - k) * (k + 1) for k in range(last))
    return timings


def timings_table(heading, timings):
    rows = [[job, f"{t.wall:.2f} s", f"{t.megabytes:.0f} MB"] for job, t in timings.items()]
    return table([heading, "solver", "Peak memory"], rows)


def race_row(most, ours, theirs):
    result = json.loads(ours.stdout)["result"]
    topplings, *heights = map(int, theirs.stdout.split())
    assert topplings == result["topplings"]
    assert heights == [result["grains"][str(vertex)] for vertex in range(SIDE**2)]
    times = f"{theirs.wall:.1f} s", f"{ours.wall:.2f} s", f"{ours.cpu:.2f} s"
    ratio = f"**{theirs.wall / ours.wall:.1f}×**"
    return [f"0–{most}", f"{topplings:,}", *times, ratio, f"{ours.megabytes:.0f} MB"]


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        save_all(folder)
        baseline = compile_c("sandpile_queue.c", folder)
        alone = {
            "the same lattice, empty: reading and printing alone": "solve to-0",
            "random values below 2⁶³ on it": f"solve to-{2**63 - 1}",
            "one pile of 2¹⁶ grains on it": "solve heap",
            "its identity": "sandpile identity to-0",
            "the group's order on 1,024 vertices": "sandpile order side-32",
            "the group's order on 4,096 vertices": "sandpile order side-64",
        }

        def solver(command, **options):
            *words, stem = command.split()
            timing = measure([*SOLVER, *words, folder / f"{stem}.json", "--json"], **options)
            assert timing.code == 0
            return timing

        ours = {most: solver(f"solve to-{most}", repeat=5, warm=True) for most in RACES}
        others = {job: solver(command) for job, command in alone.items()}
        thin = time_thin_graphs(folder)
        theirs = {
            most: measure([baseline, folder / f"to-{most}.bin"], repeat=runs)
            for most, runs in RACES.items()
        }

    paths = [thin[f"a path of {length:,}"].wall for length in PATHS]
    growth = " and ".join(f"**{longer / shorter:.1f}×**" for shorter, longer in pairwise(paths))
    record(
        "sandpile_graphs",
        "Sandpiles on graphs",
        f"Random values topple on a triangular lattice of {SIDE**2:,} vertices. Both sides are "
        "whole commands on one core that print every height. Both ran to the end, with nothing "
        "stopped or scaled, and the heights and the topplings are equal. The target is 1×.",
        "The baseline is `tests/benchmarks/sandpile_queue.c`, built with `-O3 -march=native`. It "
        "reads ready-made arrays from a binary file, holds about 4 MB, and makes every toppling. "
        "Its long job ran once, and its short one is the median of five runs. "
        "Ours is the median of five warm runs of `solver solve --json`, which also starts Python "
        "and parses and checks the JSON. It gains by guessing most of the topplings, so it gains "
        "nothing where there are few. Values to 11 are up to twice the degree; values to 7 are "
        "barely more than it holds, and starting and reading are then half of our time.",
        table(
            ["Values", "Topplings", "C", "solver", "solver, CPU", "Ratio", "solver's peak memory"],
            [race_row(most, ours[most], theirs[most]) for most in RACES],
        ),
        "The baseline did not run the jobs below, so they have no ratio.",
        timings_table("Job", others),
        f"Next, {HEAP:,} grains topple on one vertex of a thin graph. On a path it is the farthest "
        "from the sink, and the topplings and the grains lost equal their closed forms.",
        timings_table("Graph, by its vertices", thin),
        f"A path ten times as long takes {growth} as long (target: at most 15×). The target for "
        "100,000 vertices is 5 s.",
    )


if __name__ == "__main__":
    main()
