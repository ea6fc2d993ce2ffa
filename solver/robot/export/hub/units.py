"""Units"""

from .settings import AXLE_TRACK, WHEEL_DIAMETER
from .switches import HUB

if HUB == "pybricks":
    from umath import cos, radians, sin
else:
    from math import cos, radians, sin

__all__ = ["DEGREE", "MM_PER_DEGREE", "TURN_PER_DEGREE", "cos", "radians", "sin"]

DEGREE = radians(1)
MM_PER_DEGREE = WHEEL_DIAMETER * 3.14159 / 360  # mm driven as both wheels turn one degree
TURN_PER_DEGREE = WHEEL_DIAMETER / AXLE_TRACK  # degrees turned as they do so in opposite ways
