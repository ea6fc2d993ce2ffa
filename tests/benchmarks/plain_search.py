"""A baseline: a search file as one formula, given to Kissat with its default settings.

Run as `python -m tests.benchmarks.plain_search FILE`. It prints a board's cells in one line, or
nothing if there is none. A `.toml` file gets the textbook encoding of B3/S23, written here; a
`.cnf` file is taken as it is.
"""

import sys
import tomllib
from itertools import combinations, product
from pathlib import Path

from pysat import solvers

TRUE = 1


def textbook(search):
    """The clauses and the start's cells. Only pins on a square with walls are understood."""
    side = int(search["size"].split("x")[0])
    pinned = {pin["generation"]: pin["cells"].split("/") for pin in search.get("pin", [])}
    clauses = [[TRUE]]

    def cell(generation, r, c):
        if not (0 <= r < side and 0 <= c < side):
            return -TRUE
        mark = pinned[generation][r][c] if generation in pinned else "?"
        return {"#": TRUE, ".": -TRUE}.get(mark) or 2 + (generation * side + r) * side + c

    def add(*literals):
        if TRUE not in literals:
            clauses.append([each for each in literals if each != -TRUE] or [-TRUE])

    for g, r, c in product(range(max(pinned)), range(side), range(side)):
        now, then = cell(g, r, c), cell(g + 1, r, c)
        around = [cell(g, r + i, c + j) for i, j in product((-1, 0, 1), repeat=2) if i or j]
        if then != -TRUE:
            for four in combinations(around, 4):
                add(-then, *(-each for each in four))
            for seven in combinations(around, 7):
                add(-then, *seven)
            for six in combinations(around, 6):
                add(-then, now, *six)
        if then != TRUE:
            for count, unless in ((3, -TRUE), (2, -now)):
                for live in combinations(range(8), count):
                    add(then, unless, *(-v if i in live else v for i, v in enumerate(around)))
    return clauses, [cell(0, r, c) for r, c in product(range(side), repeat=2)]


def from_dimacs(text):
    lines = text.splitlines()
    (shown,) = (line.split()[3:-1] for line in lines if line.startswith("c p show"))
    clauses = [list(map(int, line.split()[:-1])) for line in lines if line[0] not in "cp"]
    return clauses, list(map(int, shown))


def main(file):
    text = Path(file).read_text(encoding="utf-8")
    clauses, start = from_dimacs(text) if file.endswith(".cnf") else textbook(tomllib.loads(text))
    solver = solvers.Kissat404(bootstrap_with=clauses)
    if solver.solve():
        true = set(solver.get_model())
        print("".join(".#"[cell in true] for cell in start))


if __name__ == "__main__":
    main(*sys.argv[1:])
