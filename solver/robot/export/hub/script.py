"""The round

An export replaces this module with its own: `play_round` for one board, or `ROUNDS` for a few.
"""

from .steps import beep, pick_up, release, straight, turn


def play_round() -> None:
    straight(110)
    pick_up()
    turn(90)
    release()
    beep()


ROUNDS = ((1, play_round),)
