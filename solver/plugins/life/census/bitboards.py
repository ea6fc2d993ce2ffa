"""The sweep's compiled loop: a board is one machine word, and its cells are counted in parallel.

Candidates pass in batches through one generation at a time, and the failures are squeezed out in
between. That keeps the stepping free of branches, so it compiles to vector instructions.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numba.extending import intrinsic

from solver.core.compiled import inlined, kernel
from solver.plugins.life.census.arrays import Bits
from solver.plugins.life.census.search import Search, cell_count, pin_masks

_BATCH = 1024
_ONE = np.uint64(1)
_ALL = 2**64 - 1


def sift(heads: Bits, middles: Bits, tails: Bits, search: Search) -> Bits:
    """Of the boards made of a head, a middle and a tail, those that pass the search's tests."""
    found = np.empty(len(heads) * len(middles) * len(tails), np.uint64)
    return found[: _sift(heads, middles, tails, found, *_settings(search))].copy()


@lru_cache(maxsize=4)
def _settings(search: Search) -> tuple[Any, ...]:
    (rows, cols), cells = search.size, cell_count(search)
    first_column, table = sum(1 << row * cols for row in range(rows)), 2**cells - 1
    shape = (cols - 1, table, table & ~first_column, table & ~(first_column << cols - 1))
    born = [_ALL * (count in search.rule.birth) for count in range(9)]
    stays = [_ALL * (count in search.rule.survival) for count in range(9)]
    flips = [a ^ b for a, b in zip(born, stays, strict=True)]
    # For each generation: cells that must be live, cells that must be dead, cells that must be
    # as they started, and the fewest and most towers that may move.
    tests = [[0, 0, 0, 0, cells] for _ in range(search.generations + 1)]
    for pin in search.pins:
        fixed, live = pin_masks(pin)
        tests[pin.generation][0] |= live
        tests[pin.generation][1] |= fixed & ~live
    for generation, row in enumerate(tests):
        row[2] = table * (generation == search.period)
        row[3] = int(not search.allow_still)
        row[4] = cells if search.max_moves is None else min(search.max_moves, cells)
    words = (tuple(map(np.uint64, part)) for part in (shape, born, flips))
    return *words, np.array(tests, np.uint64), search.constant


@intrinsic  # type: ignore[untyped-decorator]
def _popcount(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, values: builder.ctpop(values[0])


@inlined
def _pick(bit: Any, if_clear: Any, if_set: Any) -> Any:
    return if_clear ^ (bit & (if_clear ^ if_set))


@kernel
def _step(boards: Bits, after: Bits, count: int, shape: Any, born: Any, flips: Any) -> None:
    shift, table, not_first, not_last = shape
    for i in range(count):
        board = boards[i]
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
        at01 = _pick(ones, born[0] ^ (board & flips[0]), born[1] ^ (board & flips[1]))
        at23 = _pick(ones, born[2] ^ (board & flips[2]), born[3] ^ (board & flips[3]))
        at45 = _pick(ones, born[4] ^ (board & flips[4]), born[5] ^ (board & flips[5]))
        at67 = _pick(ones, born[6] ^ (board & flips[6]), born[7] ^ (board & flips[7]))
        below8 = _pick(fours, _pick(twos, at01, at23), _pick(twos, at45, at67))
        after[i] = _pick(eights, below8, born[8] ^ (board & flips[8])) & table


@kernel
def _judge(
    starts: Bits, boards: Bits, after: Bits, passed: Bits, count: int, test: Bits, constant: bool
) -> None:
    live, dead, returning, fewest, most = test[0], test[1], test[2], test[3], test[4]
    for i in range(count):
        births, deaths = _popcount(after[i] & ~boards[i]), _popcount(boards[i] & ~after[i])
        moves = max(births, deaths)
        wrong = (live & ~after[i]) | (dead & after[i]) | (returning & (after[i] ^ starts[i]))
        balanced = (births == deaths) | (not constant)
        passed[i] = balanced & (wrong == 0) & (moves >= fewest) & (moves <= most)


@kernel
def _sift(
    heads: Bits,
    middles: Bits,
    tails: Bits,
    found: Bits,
    shape: Any,
    born: Any,
    flips: Any,
    tests: Bits,
    constant: bool,
) -> int:
    starts, boards = np.empty(_BATCH, np.uint64), np.empty(_BATCH, np.uint64)
    after, passed = np.empty(_BATCH, np.uint64), np.empty(_BATCH, np.uint8)
    head = middle = tail = total = 0
    while head < len(heads):
        count = 0
        while count < _BATCH and head < len(heads):
            run, stem = min(_BATCH - count, len(tails) - tail), heads[head] | middles[middle]
            for i in range(run):
                place = np.uint64(count + i)  # unsigned, or Numba tests it for wrapping round
                starts[place] = boards[place] = stem | tails[np.uint64(tail + i)]
            count, tail = count + run, tail + run
            if tail == len(tails):
                tail, middle = 0, middle + 1
                if middle == len(middles):
                    middle, head = 0, head + 1
        for generation in range(1, len(tests)):
            _step(boards, after, count, shape, born, flips)
            _judge(starts, boards, after, passed, count, tests[generation], constant)
            kept = np.uint64(0)
            for i in range(count):
                starts[kept], boards[kept] = starts[i], after[i]
                kept += passed[i]
            count = np.int64(kept)  # type: ignore[assignment]
            if not count:
                break
        for i in range(count):
            found[total + i] = starts[i]
        total += count
    return total
