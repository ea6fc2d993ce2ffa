"""The rounds, compressed to fit on the hub

A round is a row of symbols. Symbol 2n stands for the nth of STEPS or, counting on past those, for
the nth pair of symbols in PAIRS. Symbol 2n + 1 is the same with left and right swapped. Numbers are
written in base 92, with the characters from # to ~ as digits.
"""

from collections.abc import Callable

from .steps import beep, turn

STEPS: tuple[tuple[Callable[..., None], float | None], ...] = ((turn, 90), (beep, None))
SYMBOL_DIGITS = 2
PAIRS = b"###%"
PACKED_ROUNDS = b"#' #( "  # each board's symbols, and then a space


def number_at(digits: bytes, index: int, width: int) -> int:
    """Return one of a row of numbers, each of which has `width` digits."""
    number = 0
    for digit in digits[index * width : (index + 1) * width]:
        number = 92 * number + digit - 35
    return number


def play_symbol(symbol: int) -> None:
    waiting = [symbol]
    while waiting:
        number, mirrored = divmod(waiting.pop(), 2)
        if number >= len(STEPS):
            first = 2 * (number - len(STEPS))
            waiting.append(number_at(PAIRS, first + 1, SYMBOL_DIGITS) ^ mirrored)
            waiting.append(number_at(PAIRS, first, SYMBOL_DIGITS) ^ mirrored)
            continue
        action, amount = STEPS[number]
        if amount is None:
            action()
        else:
            action(-amount if mirrored and action is turn else amount)


def play_packed(index: int) -> None:
    """Play the round of the board with this index."""
    start = 0
    for _ in range(index):
        start = PACKED_ROUNDS.find(b" ", start) + 1
    symbols = PACKED_ROUNDS[start : PACKED_ROUNDS.find(b" ", start)]
    for place in range(len(symbols) // SYMBOL_DIGITS):
        play_symbol(number_at(symbols, place, SYMBOL_DIGITS))
