"""The plain simulator that re-checks every board: it adds up neighbours, cell by cell."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from solver.core.stopping import Stop
from solver.core.workers import on_threads
from solver.plugins.life.census.arrays import Bits, batches, unpacked
from solver.plugins.life.census.requirements import requirements
from solver.plugins.life.census.search import Search, cell_count

Cells = NDArray[np.int8]


def evolve(bits: Bits, search: Search) -> list[Cells]:
    """Each generation, with a row for each cell and a column for each board."""
    rows, cols = search.size
    history = [unpacked(bits, rows * cols)]
    padded = np.zeros((rows + 2, cols + 2, len(bits)), np.int8)
    for _ in range(search.generations):
        alive = padded[1:-1, 1:-1] = history[-1].reshape(rows, cols, len(bits))
        across = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
        around = across[:-2] + across[1:-1] + across[2:] - alive
        born, stays = (
            _one_of(around, counts) for counts in (search.rule.birth, search.rule.survival)
        )
        lives = (born & (alive == 0)) | (stays & (alive == 1))
        history.append(lives.view(np.int8).reshape(rows * cols, len(bits)))
    return history


def meets(bits: Bits, search: Search, workers: int = 1) -> NDArray[np.bool_]:
    """For each board, whether it meets every requirement."""

    def judge(number: int) -> NDArray[np.bool_]:
        life = _Simulated(evolve(parts[number], search))
        for requirement in requirements(search):
            requirement.impose(life)
        return life.verdict

    parts = list(batches(bits, cell_count(search) * (1 + search.generations // 16)))
    if workers == 1 or len(parts) < 2:
        verdicts = dict(enumerate(map(judge, range(len(parts)))))
    else:
        verdicts = dict(on_threads(judge, range(len(parts)), workers, Stop()))
    return np.concatenate([np.ones(0, bool), *(verdicts[n] for n in range(len(parts)))])


def _one_of(values: Cells, choices: Iterable[int]) -> NDArray[np.bool_]:
    return reduce(np.logical_or, (values == n for n in choices), np.zeros(values.shape, bool))


class _Simulated:
    """A timeline of real boards. True is 1 and false is −1, so "and" is the minimum."""

    def __init__(self, history: Sequence[Cells]) -> None:
        self.boards = [list(2 * cells - 1) for cells in history]
        self._towers = [cells.sum(axis=0, dtype=np.int16) for cells in history]
        self.verdict = np.ones(history[0].shape[1], bool)

    def require(self, *alternatives: Cells) -> None:
        self.verdict &= reduce(np.maximum, alternatives) > 0

    def all_of(self, truths: Iterable[Cells]) -> Cells:
        return reduce(np.minimum, truths)

    def differ(self, a: Cells, b: Cells) -> Cells:
        return -a * b

    def at_least(self, amount: int, truths: Sequence[Cells]) -> Cells:
        return _signs((np.array(truths) > 0).sum(axis=0) >= amount)

    def towers_at_least(self, amount: int, generation: int) -> Cells:
        return _signs(self._towers[generation] >= amount)

    def require_equal_towers(self, generation: int, other: int) -> None:
        self.verdict &= self._towers[generation] == self._towers[other]


def _signs(truths: NDArray[np.bool_]) -> Cells:
    return np.where(truths, np.int8(1), np.int8(-1))
