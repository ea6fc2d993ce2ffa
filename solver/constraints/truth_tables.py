"""A truth table as clauses, with no variables of their own."""

from functools import lru_cache
from typing import NamedTuple


class Case(NamedTuple):
    """Wherever these inputs have these values, the table gives `result`."""

    inputs: tuple[tuple[int, bool], ...]
    result: bool


@lru_cache(maxsize=8)
def cases(table: tuple[bool, ...]) -> list[Case]:
    """Return prime implicants that cover a truth table. Bit i of a row's number is input i."""
    width = len(table).bit_length() - 1
    found, covered = [], set[int]()
    for row, result in enumerate(table):
        if row not in covered:
            alike, needed = [row], []
            for index in range(width):
                flipped = [other ^ 1 << index for other in alike]
                if all(table[other] == result for other in flipped):
                    alike += flipped
                else:
                    needed.append((index, bool(row >> index & 1)))
            covered.update(alike)
            found.append(Case(tuple(needed), result))
    return found
