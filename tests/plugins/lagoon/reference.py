"""A cell-by-cell count, written apart from the engine, and plans to try it on."""

from itertools import pairwise

UNITS = {"R": (1, 0), "D": (0, 1), "L": (-1, 0), "U": (0, -1)}


def cell_by_cell(steps):
    """The cells dug in order, and every cell that is dug or wound round."""
    path = [(0, 0)]
    for direction, metres in steps:
        for _ in range(metres):
            path.append((path[-1][0] + UNITS[direction][0], path[-1][1] + UNITS[direction][1]))
    xs, ys = zip(*path, strict=True)
    filled = set(path)
    vertical = [(min(a[1], b[1]), a[0], b[1] - a[1]) for a, b in pairwise(path) if a[1] != b[1]]
    for y in range(min(ys), max(ys) + 1):
        # A ray to the left, just below the centres of this row, meets the moves to or from below.
        moves = [(x, down) for top, x, down in vertical if top == y]
        for x in range(min(xs), max(xs) + 1):
            if sum(down for at, down in moves if at < x):
                filled.add((x, y))
    return path, filled


def closed(steps):
    x, y = (sum(UNITS[d][axis] * n for d, n in steps) for axis in (0, 1))
    return [*steps, ("L" if x > 0 else "R", abs(x)), ("U" if y > 0 else "D", abs(y))]


def wandering(chance, count, longest):
    """Any steps at all: they may carry straight on, double back, or stay put."""
    return closed([(chance.choice("RDLU"), chance.randint(0, longest)) for _ in range(count)])


def turning(chance, count, longest):
    """Steps that always turn, so that only a real meeting makes the trench cross."""
    headings = [chance.choice(("RL", "DU")[i % 2]) for i in range(count // 2 * 2)]
    return closed([(heading, chance.randint(1, longest)) for heading in headings])


def skyline(chance, count, longest):
    """Roofs over a flat base: a trench that never meets itself."""
    steps, height = [], 0
    for _ in range(count // 2 - 1):
        while (roof := chance.randint(1, longest)) == height:
            pass
        steps += [("U" if roof > height else "D", abs(roof - height)), ("R", chance.randint(1, 9))]
        height = roof
    return [*steps, ("D", height), ("L", sum(n for d, n in steps if d == "R"))]
