"""The competition's rule and symmetries, written plainly and apart from the product."""

BOARD = "...../..#.#/.#.##/..##./..###"


def cells_of(board):
    rows = board.split("/")
    return {(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#"}


def spelt(cells):
    return "/".join("".join(".#"[(r, c) in cells] for c in range(5)) for r in range(5))


def generations(board):
    """Generations 0 to 8 of a 5x5 board under B378/S235678."""
    history = [board]
    for _ in range(8):
        now = cells_of(history[-1])
        alive = {
            (r, c)
            for r in range(5)
            for c in range(5)
            if sum(max(abs(r - y), abs(c - x)) == 1 for y, x in now)
            in ((2, 3, 5, 6, 7, 8) if (r, c) in now else (3, 7, 8))
        }
        history.append(spelt(alive))
    return history


def moves(board):
    history = [cells_of(each) for each in generations(board)]
    return sum(len(history[n + 1] - history[n]) for n in range(8))


def images(board):
    """The board's rotations and reflections."""
    cells, found = cells_of(board), set()
    for _ in range(4):
        cells = {(c, 4 - r) for r, c in cells}
        found |= {spelt(cells), spelt({(c, r) for r, c in cells})}
    return frozenset(found)
