"""Compresses many rounds into the few strings that `hub/packed.py` plays.

The method is byte-pair encoding: a pair of symbols that often stand side by side gets a symbol of
its own, over and over. Most boards have a mirror image among the others, whose round is the same
but for left and right turns. So a pair and its mirror image share one entry. The result is written
as strings, which a hub compiles in far less memory than a table of numbers.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from solver.robot.steps import Step, split_at_beeps

_BASE, _ZERO = 92, ord("#")  # the printable characters from # to ~
_LEAST_USES = 3  # an entry takes two symbols, and each use saves one

_Row = tuple[int, ...]  # the symbols of one round, or of one generation
_Pair = tuple[int, int]


class PackedRounds(NamedTuple):
    """The data of `hub/packed.py`, which describes the format."""

    steps: list[Step]
    """The distinct steps: grabs, beeps and the like, then right turns, and then straights."""
    symbol_digits: int
    """How many digits each symbol is written with."""
    pairs: bytes
    """The two symbols of each pair, in the order in which the pairs were defined."""
    rounds: bytes
    """Each round's symbols, and then a space."""


def pack_rounds(rounds: Sequence[Sequence[Step]]) -> PackedRounds:
    """Compress the rounds together, so that they share their pairs."""
    by_generation = [split_at_beeps(steps) for steps in rounds]
    generations = list(dict.fromkeys(chain.from_iterable(by_generation)))
    grammar = _Grammar(chain.from_iterable(generations))
    # Many rounds share a generation. Compressing each once first is several times quicker.
    rows = grammar.compress([tuple(map(grammar.symbol, steps)) for steps in generations])
    packed = dict(zip(generations, rows, strict=True))
    joined = [tuple(chain(*(packed[part] for part in parts))) for parts in by_generation]
    rows = grammar.compress(joined)
    width = grammar.digits
    return PackedRounds(
        steps=list(grammar.steps),
        symbol_digits=width,
        pairs=write_numbers(chain.from_iterable(grammar.pairs), width),
        rounds=b"".join(write_numbers(row, width) + b" " for row in rows),
    )


def digits_for(largest: int) -> int:
    """Return how many digits it takes to write every number up to this one."""
    return 1 if largest < _BASE else 1 + digits_for(largest // _BASE)


def write_numbers(numbers: Iterable[int], digits: int) -> bytes:
    """Write each number with so many digits, as `number_at` reads it on the hub."""
    powers = [_BASE**place for place in reversed(range(digits))]
    return bytes(_ZERO + number // power % _BASE for number in numbers for power in powers)


class _Grammar:
    """Symbol 2n is the nth step or pair, counting the steps first, and 2n + 1 its mirror image."""

    def __init__(self, steps: Iterable[Step]) -> None:
        # A left turn needs no entry, since it is the mirror image of a right turn.
        distinct = dict.fromkeys(step.mirrored() if step.deg < 0 else step for step in steps)
        ordered = sorted(distinct, key=lambda step: (step.op == "straight", step.op == "turn"))
        self.steps = {step: 2 * number for number, step in enumerate(ordered)}
        self.pairs: list[_Pair] = []
        self.digits = max(2, digits_for(2 * len(self.steps)))
        self._symbols: dict[_Pair, int] = {}
        # A symbol with no turn in it is its own mirror image, and is always written as 2n.
        self._symmetric = {symbol for step, symbol in self.steps.items() if not step.deg}

    def symbol(self, step: Step) -> int:
        return self.steps[step.mirrored()] + 1 if step.deg < 0 else self.steps[step]

    def compress(self, rows: list[_Row]) -> list[_Row]:
        """Return the rows with new symbols for their common pairs, while those save space."""
        while True:
            uses: Counter[_Pair] = Counter()
            for pair, count in Counter(chain.from_iterable(map(pairwise, rows))).items():
                uses[min(pair, self._mirrored(pair))] += count
            # Taking all the commoner pairs in one pass is nearly as good as one pair at a time.
            least = max(_LEAST_USES, 2 * max(uses.values(), default=0) // 3)
            common = {pair for pair, count in uses.items() if count >= least}
            common |= set(map(self._mirrored, common))
            shorter = [self._replace(row, common) for row in rows]
            if shorter == rows:
                return rows
            rows = shorter

    def _replace(self, row: _Row, common: set[_Pair]) -> _Row:
        """Return the row with a symbol in place of each common pair, from left to right."""
        result: list[int] = []
        for symbol in row:
            if result and (pair := (result[-1], symbol)) in common and self._define(pair):
                result[-1] = self._symbols[pair]
            else:
                result.append(symbol)
        return tuple(result)

    def _define(self, pair: _Pair) -> bool:
        """Give the pair a symbol if it has none. Return False if the digits allow no more."""
        symbol = 2 * (len(self.steps) + len(self.pairs))
        if pair not in self._symbols and symbol < _BASE**self.digits:
            self.pairs.append(pair)
            self._symbols[self._mirrored(pair)] = symbol + 1
            self._symbols[pair] = symbol
            if pair == self._mirrored(pair):
                self._symmetric.add(symbol)
        return pair in self._symbols

    def _mirrored(self, pair: _Pair) -> _Pair:
        first, second = (each if each in self._symmetric else each ^ 1 for each in pair)
        return first, second
