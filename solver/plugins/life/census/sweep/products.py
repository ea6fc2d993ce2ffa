"""The compiled loop that tries every board of a product of three lists."""

from typing import Any

import numpy as np

from solver.core import machine_code
from solver.plugins.life.census.arrays import Bits
from solver.plugins.life.census.search import Search
from solver.plugins.life.census.sweep import bitboards
from solver.plugins.life.census.sweep.bitboards import BATCH, Batch, Sieve, survivors, towers

_SIGNATURE = (*bitboards.SIGNATURE, *["uint64*"] * 4, "int64*")


def sift(heads: Bits, middles: Bits, tails: Bits, search: Search) -> Bits:
    """Try each union of a head, a middle and a tail, and return those that pass the sieve.

    No list is empty, and all the members of one have the same number of towers.
    """
    heads, middles, tails = sorted((heads, middles, tails), key=len)  # the longest loop innermost
    sizes = np.array([len(heads), len(middles), len(tails), 0], np.int64)
    found = np.empty(len(heads) * len(middles) * len(tails), np.uint64)
    loop = machine_code.load(_sift, _SIGNATURE)
    loop(*bitboards.sieve_of(search), *bitboards.new_batch(), heads, middles, tails, found, sizes)
    return found[: sizes[-1]].copy()


def _sift(
    geometry: Any, born: Any, stays: Any, limits: Any, masks: Any,
    tags: Any, boards: Any, after: Any, passed: Any, kept: Any,
    heads: Any, middles: Any, tails: Any, found: Any, sizes: Any,
) -> None:  # fmt: skip
    """Fill `found`. `sizes` holds the three lists' lengths, and then gets the number found."""
    sieve = Sieve(geometry, born, stays, limits, masks)
    batch = Batch(tags, boards, after, passed, kept)
    head_count, middle_count, tail_count = sizes[0], sizes[1], sizes[2]
    population = towers(heads[0] | middles[0] | tails[0])
    head = middle = tail = total = 0
    while head < head_count:
        count = 0
        while count < BATCH and head < head_count:
            run, stem = min(BATCH - count, tail_count - tail), heads[head] | middles[middle]
            for i in range(run):
                tags[count + i] = boards[count + i] = stem | tails[tail + i]
            count, tail = count + run, tail + run
            if tail == tail_count:
                tail, middle = 0, middle + 1
                if middle == middle_count:
                    middle, head = 0, head + 1
        count = survivors(sieve, batch, count, 0, population)
        for i in range(count):
            found[total + i] = tags[i]
        total += count
    sizes[3] = total
