"""The main program"""

from .hardware import stop_wheels
from .robot import get_ready, wait_for_start
from .script import play_round

get_ready()
wait_for_start()
play_round()
stop_wheels()
