"""Life on machine words, for the sweep's compiled loops: a board's cells are counted in parallel.

Candidates pass in batches through one generation at a time, and the failures are squeezed out in
between. That keeps the stepping free of branches, so it compiles to vector instructions.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from solver.core.machine_code import inlined
from solver.plugins.life.census.arrays import Bits
from solver.plugins.life.census.search import Search, cell_count, pin_masks
from solver.plugins.life.regulations import COMPETITION
from solver.plugins.life.rule import Rule

BATCH = 1024

_TESTS = 3  # words for each generation
_ONE = np.uint64(1)
_ALL = 2**64 - 1
_FIVES, _THREES, _NIBBLES, _BYTES = (np.uint64(_ALL // n) for n in (3, 5, 17, 255))


class Sieve(NamedTuple):
    """A search as arrays of words. A compiled loop takes each as an argument of its own."""

    shape: Bits
    born: Bits
    stays: Bits
    demands: Bits
    tests: Bits


class Batch(NamedTuple):
    """Room to work in. `tags` stay beside their boards, to say what the survivors came from."""

    tags: Bits
    boards: Bits
    after: Bits
    passed: Bits
    kept: Bits


SIGNATURE = (*["uint64*"] * 8, "int16*", "int16*")
"""Of a `Sieve` and then a `Batch`."""


@lru_cache(maxsize=4)
def sieve_of(search: Search) -> Sieve:
    (rows, cols), cells = search.size, cell_count(search)
    first_column, table = sum(1 << row * cols for row in range(rows)), 2**cells - 1
    edges = table & ~first_column, table & ~(first_column << cols - 1)
    most = cells if search.max_moves is None else min(search.max_moves, cells)
    # For each generation, the cells that must be live, dead, and as they started.
    period = None if search.transform else search.period  # a transform is left to the simulator
    tests = [[0, 0, table * (number == period)] for number in range(search.generations + 1)]
    for pin in search.pins:
        fixed, live = pin_masks(pin)
        tests[pin.generation][0] |= live
        tests[pin.generation][1] |= fixed & ~live
    shape = [cols - 1, table, *edges]
    demands = [_ALL * search.constant, _ALL * search.allow_still, most, search.generations]
    words = shape, *_fates(search.rule), demands, tests
    return Sieve(*(np.array(each, np.uint64) for each in words))


def new_batch() -> Batch:
    # Rows of uneven length, so that they do not compete for the same lines of the cache.
    return Batch(*np.empty((3, BATCH + 8), np.uint64), *np.empty((2, BATCH + 64), np.int16))


def _fates(rule: Rule) -> list[tuple[np.uint64, ...]]:
    """For a dead cell and a live one, and each count of neighbours: all ones if it lives next."""
    return [
        tuple(np.uint64(_ALL * (count in counts)) for count in range(9))
        for counts in (rule.birth, rule.survival)
    ]


_USUAL_BORN, _USUAL_STAYS = _fates(COMPETITION.rule)


@inlined
def towers(word: Any) -> Any:
    """LLVM knows this idiom, and emits one instruction for it."""
    word = word - ((word >> _ONE) & _FIVES)
    word = (word & _THREES) + ((word >> np.uint64(2)) & _THREES)
    return (((word + (word >> np.uint64(4))) & _NIBBLES) * _BYTES) >> np.uint64(56)


@inlined
def _pick(bit: Any, if_clear: Any, if_set: Any) -> Any:
    return if_clear ^ (bit & (if_clear ^ if_set))


@inlined
def _step(board: Any, shape: Any, b: Any, s: Any) -> Any:
    shift, table, not_first, not_last = shape
    left, right = (board << _ONE) & not_first, (board >> _ONE) & not_last
    # Two-bit sums of the cells beside each cell, and of the three cells in its row.
    side0, side1 = left ^ right, left & right
    row0, row1 = side0 ^ board, side1 | (side0 & board)
    # Two shifts, because one of 64 places is undefined.
    up0, up1 = row0 << shift << _ONE, row1 << shift << _ONE
    down0, down1 = row0 >> shift >> _ONE, row1 >> shift >> _ONE
    ones, carry = up0 ^ down0 ^ side0, _pick(up0 ^ down0, up0, side0)
    odd, pair = up1 ^ down1 ^ side1, _pick(up1 ^ down1, up1, side1)
    twos, fours, eights = odd ^ carry, pair ^ (odd & carry), pair & odd & carry
    at01 = _pick(ones, _pick(board, b[0], s[0]), _pick(board, b[1], s[1]))
    at23 = _pick(ones, _pick(board, b[2], s[2]), _pick(board, b[3], s[3]))
    at45 = _pick(ones, _pick(board, b[4], s[4]), _pick(board, b[5], s[5]))
    at67 = _pick(ones, _pick(board, b[6], s[6]), _pick(board, b[7], s[7]))
    below8 = _pick(fours, _pick(twos, at01, at23), _pick(twos, at45, at67))
    return _pick(eights, below8, _pick(board, b[8], s[8])) & table


@inlined
def advance(sieve: Any, boards: Any, after: Any, count: int) -> None:
    # Read once: the compiler cannot know that the loops leave these alone.
    words, born, stays = sieve.shape, sieve.born, sieve.stays
    shape = words[0], words[1], words[2], words[3]
    b = born[0], born[1], born[2], born[3], born[4], born[5], born[6], born[7], born[8]
    s = stays[0], stays[1], stays[2], stays[3], stays[4], stays[5], stays[6], stays[7], stays[8]
    if b == _USUAL_BORN and s == _USUAL_STAYS:  # as constants, most of the picks fold away
        for i in range(count):
            after[i] = _step(boards[i], shape, _USUAL_BORN, _USUAL_STAYS)
    else:
        for i in range(count):
            after[i] = _step(boards[i], shape, b, s)


@inlined
def squeeze(batch: Any, count: int) -> int:
    """List in `kept` the places that have `passed`, and count them."""
    kept = 0
    for i in range(count):
        batch.kept[kept] = i
        kept += batch.passed[i]
    return kept


@inlined
def survivors(sieve: Any, batch: Any, count: int, generation: int, population: Any) -> int:
    """Take boards of this generation through the rest, leaving the tags of those that pass.

    A period is tested against the tags, so it needs them to be the starts.
    """
    tags, now, after, passed, kept = batch
    table, demands, tests = sieve.shape[1], sieve.demands, sieve.tests
    constant, still, most_moves, last = demands[0], demands[1], demands[2], np.int64(demands[3])
    while count and generation < last:
        generation += 1
        at = generation * _TESTS
        live, dead, returning = tests[at], tests[at + 1], tests[at + 2]
        advance(sieve, now, after, count)
        for i in range(count):  # short loops overlap better in the processor than one long one
            surplus = constant & (towers(after[i]) ^ population)
            passed[i] = (surplus == 0) & ((still | (after[i] ^ now[i])) != 0)
        if live | dead | returning or most_moves < towers(table):
            for i in range(count):
                old, new = now[i], after[i]
                wrong = (live & ~new) | (dead & new) | (returning & (new ^ tags[i]))
                moves = max(towers(new & ~old), towers(old & ~new))
                passed[i] &= (wrong == 0) & (moves <= most_moves)
        count = squeeze(batch, count)
        for i in range(count):
            tags[i], now[i] = tags[kept[i]], after[kept[i]]
    return count
