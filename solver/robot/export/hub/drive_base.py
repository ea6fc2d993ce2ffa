"""Driving

The drive base takes whole mm and whole degrees. Each move counts from the target of the one before,
and so makes good what that fell short.
"""

from .pybricks_hub import drive, gyro_angle, wheel_angles
from .settings import GYRO_FULL_TURN
from .switches import HAS_GYRO, HUB, HUB_STEERS
from .units import TURN_PER_DEGREE

turned = 0  # the sum of the turns that the drive base was given
scrub_zero = 0.0


def scrub() -> float:
    """Return the degrees by which the gyro has counted more than the wheels."""
    left, right = wheel_angles()
    return gyro_angle() * 360 / GYRO_FULL_TURN - (left - right) / 2 * TURN_PER_DEGREE


def zero_heading() -> None:
    global turned
    turned = 0
    if HAS_GYRO and not HUB_STEERS:
        global scrub_zero
        scrub_zero = scrub()


def heading() -> float:
    """Return the degrees clockwise that the robot will face, once its wheels are on target."""
    if HUB_STEERS:
        return turned * 360 / GYRO_FULL_TURN
    elif HAS_GYRO:  # noqa: RET505
        return turned + scrub() - scrub_zero
    else:
        return turned


def start_turn(degrees: float) -> None:
    global turned
    whole = round(degrees * GYRO_FULL_TURN / 360 if HUB_STEERS else degrees)
    turned += whole
    if HUB == "ev3":
        drive.turn(whole)
    else:
        drive.turn(whole, wait=False)


if HUB == "ev3":

    def start_straight(mm: float) -> None:
        drive.straight(round(mm))

    def arrived() -> bool:
        return True  # an EV3's drive base waits for each move

else:

    def start_straight(mm: float) -> None:
        drive.straight(round(mm), wait=False)

    def arrived() -> bool:
        return drive.done()
