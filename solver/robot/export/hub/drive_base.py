"""Driving

The drive base takes whole mm and whole degrees.
"""

from .pybricks_hub import drive, gyro_angle
from .settings import GYRO_FULL_TURN
from .switches import HAS_GYRO, HUB, HUB_STEERS

if HUB == "ev3" and HAS_GYRO:
    gyro_zero = 0

    def zero_heading() -> None:
        global gyro_zero
        gyro_zero = gyro_angle()

    def heading() -> float:
        """Return the degrees clockwise that the robot faces, once it has settled."""
        return (gyro_angle() - gyro_zero) * 360 / GYRO_FULL_TURN

    def start_turn(degrees: float) -> None:
        drive.turn(round(degrees))

else:
    turned = 0  # the sum of the turns that the drive base was given

    def zero_heading() -> None:
        global turned
        turned = 0

    def heading() -> float:
        """Return the degrees clockwise that the robot faces, once it has settled."""
        return turned * 360 / GYRO_FULL_TURN if HUB_STEERS else turned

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
