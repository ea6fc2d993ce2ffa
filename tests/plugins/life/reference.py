"""Life written plainly on sets of cells, sharing nothing with the product."""

from itertools import combinations, pairwise, product

MOTIONS = {
    "rot180": [lambda r, c, h, w: (h - 1 - r, w - 1 - c)],
    "left-right": [lambda r, c, h, w: (r, w - 1 - c)],
    "top-bottom": [lambda r, c, h, w: (h - 1 - r, c)],
    "rot90": [lambda r, c, h, w: (c, h - 1 - r)],
    "diagonal": [lambda r, c, h, w: (c, r)],
    "antidiagonal": [lambda r, c, h, w: (w - 1 - c, h - 1 - r)],
}
MOTIONS["mirrors"] = MOTIONS["left-right"] + MOTIONS["top-bottom"]
MOTIONS["diagonals"] = MOTIONS["diagonal"] + MOTIONS["antidiagonal"]
MOTIONS["all"] = MOTIONS["mirrors"] + MOTIONS["diagonals"]


def cells_of(text, mark="#"):
    rows = text.split("/")
    return {(r, c) for r, row in enumerate(rows) for c, each in enumerate(row) if each == mark}


def spell(cells, height, width):
    return "/".join("".join(".#"[(r, c) in cells] for c in range(width)) for r in range(height))


def step(cells, height, width, rule):
    birth, survival = rule[1:].split("/S")
    return {
        (r, c)
        for r, c in product(range(height), range(width))
        if str(sum(max(abs(r - i), abs(c - j)) == 1 for i, j in cells))
        in (survival if (r, c) in cells else birth)
    }


def fits(
    text,
    *,
    rule="B378/S235678",
    towers=(1, 10),
    generations=8,
    constant=True,
    allow_still=False,
    period=None,
    symmetry=None,
    max_moves=None,
    pins=(),
):
    """Whether a board meets a search. Each pin is a generation and its picture."""
    size = text.count("/") + 1, len(text.split("/")[0])
    life = [cells_of(text)]
    if not towers[0] <= len(life[0]) <= towers[1]:
        return False
    for _ in range(generations):
        life.append(step(life[-1], *size, rule))
        if constant and len(life[-1]) != len(life[0]):
            return False
    moves = [max(len(a - b), len(b - a)) for a, b in pairwise(life)]
    return (
        (allow_still or 0 not in moves)
        and (period is None or life[period] == life[0])
        and (max_moves is None or all(count <= max_moves for count in moves))
        and all(
            {move(*at, *size) for at in life[0]} == life[0] for move in MOTIONS.get(symmetry, [])
        )
        and all(cells_of(pin) <= life[g] and not cells_of(pin, ".") & life[g] for g, pin in pins)
    )


def boards(size, **search):
    """Every board of a table, filtered."""
    cells = list(product(*map(range, size)))
    every = (set(some) for n in range(len(cells) + 1) for some in combinations(cells, n))
    return {text for some in every if fits(text := spell(some, *size), **search)}


def symmetry_class(text):
    size = text.count("/") + 1, len(text.split("/")[0])
    moves = MOTIONS["all" if size[0] == size[1] else "mirrors"]
    found = {text}
    for _ in range(3):
        found |= {spell({m(*at, *size) for at in cells_of(t)}, *size) for t in found for m in moves}
    return frozenset(found)
