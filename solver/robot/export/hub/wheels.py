"""Driving

Each wheel is sent to an angle, so a move makes good what the one before fell short.
"""

from .hardware import gyro_angle, send_wheels, wheel_angles, wheels_arrived
from .settings import ACCELERATION, GYRO_FULL_TURN, SPEED, TURN_ACCELERATION, TURN_RATE
from .switches import HAS_GYRO, SCANS, TRACKS
from .units import MM_PER_DEGREE, TURN_PER_DEGREE

left_zero = right_zero = 0  # the wheels' angles at the start
travel = 0.0  # degrees since then that both wheels should have turned forward
twist = 0  # and that the left should have turned forward, and the right back
gyro_zero = 0.0

arrived = wheels_arrived


def zero_heading() -> None:
    global left_zero, right_zero, travel, twist
    left_zero, right_zero = wheel_angles()
    travel = twist = 0
    if HAS_GYRO:
        global gyro_zero
        gyro_zero = gyro_angle()


def heading() -> float:
    """Return the degrees clockwise that the robot will face, once its wheels are on target."""
    if HAS_GYRO:
        left, right = wheel_angles()
        owed = twist - ((left - left_zero) - (right - right_zero)) / 2
        return (gyro_angle() - gyro_zero) * 360 / GYRO_FULL_TURN + owed * TURN_PER_DEGREE
    else:  # noqa: RET505
        return twist * TURN_PER_DEGREE


def send_targets(speed: float, acceleration: float) -> None:
    whole = round(travel)
    send_wheels(left_zero + whole + twist, right_zero + whole - twist, speed, acceleration)


def start_straight(mm: float) -> None:
    global travel
    if TRACKS or SCANS:  # noqa: SIM102
        if not arrived():  # this replaces a straight that is under way, so it counts from here
            travel = (sum(wheel_angles()) - left_zero - right_zero) / 2
    travel += mm / MM_PER_DEGREE
    send_targets(SPEED / MM_PER_DEGREE, ACCELERATION / MM_PER_DEGREE)


def start_turn(degrees: float) -> None:
    global twist
    twist += round(degrees / TURN_PER_DEGREE)
    send_targets(TURN_RATE / TURN_PER_DEGREE, TURN_ACCELERATION / TURN_PER_DEGREE)
