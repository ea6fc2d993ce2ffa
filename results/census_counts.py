"""Prints census-counts.csv: the legal starts on each square table from 3×3 to 7×7."""

from collections import Counter

import solver

TOWERS = range(1, 11)

print("size", "boards", "classes", *(f"towers_{count}" for count in TOWERS), sep=",")
for side in range(3, 8):
    search = solver.Search(size=(side, side))
    boards = solver.enumerate_boards(search, engine="sweep").boards
    classes = solver.enumerate_boards(search, engine="sweep", unique=True).boards
    by_towers = Counter(board.towers for board in boards)
    print(f"{side}x{side}", len(boards), len(classes), *(by_towers[n] for n in TOWERS), sep=",")
