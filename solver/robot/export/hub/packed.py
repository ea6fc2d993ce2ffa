"""The rounds, compressed to fit on the hub

A round is a row of symbols. Symbol 2n stands for item n, counting on through ACTIONS, TURNS,
STRAIGHTS and then the pairs of symbols in PAIRS. Symbol 2n + 1 is the same with left and right
swapped. Numbers are written in base 92, with the characters from # to ~ as digits.
"""

from collections.abc import Callable

from .steps import beep, straight, turn

ACTIONS: tuple[Callable[[], None], ...] = (beep,)
TURNS: tuple[float, ...] = (90,)
STRAIGHTS: tuple[float, ...] = (220,)
FIRST_TURN = len(ACTIONS)
FIRST_STRAIGHT = FIRST_TURN + len(TURNS)
FIRST_PAIR = FIRST_STRAIGHT + len(STRAIGHTS)
ZERO_DIGIT = ord("#")
SYMBOL_DIGITS = 2
PAIRS = b"###%"
# Each board's symbols, and then a space.
PACKED_ROUNDS = b"#' #( "


def number_at(digits: bytes, index: int, width: int) -> int:
    """Return one of a row of numbers, each of which has `width` digits."""
    number = 0
    for digit in digits[index * width : (index + 1) * width]:
        number = 92 * number + digit - ZERO_DIGIT
    return number


def play_symbol(symbol: int) -> None:
    waiting = [symbol]
    while waiting:
        item, mirrored = divmod(waiting.pop(), 2)
        if item >= FIRST_PAIR:
            first = 2 * (item - FIRST_PAIR)
            waiting.append(number_at(PAIRS, first + 1, SYMBOL_DIGITS) ^ mirrored)
            waiting.append(number_at(PAIRS, first, SYMBOL_DIGITS) ^ mirrored)
        elif item >= FIRST_STRAIGHT:
            straight(STRAIGHTS[item - FIRST_STRAIGHT])
        elif item >= FIRST_TURN:
            turn(TURNS[item - FIRST_TURN] * (-1 if mirrored else 1))
        else:
            ACTIONS[item]()


def play_packed(index: int) -> None:
    """Play the round of the board with this index."""
    start = 0
    for _ in range(index):
        start = PACKED_ROUNDS.find(b" ", start) + 1
    symbols = PACKED_ROUNDS[start : PACKED_ROUNDS.find(b" ", start)]
    for place in range(len(symbols) // SYMBOL_DIGITS):
        play_symbol(number_at(symbols, place, SYMBOL_DIGITS))
