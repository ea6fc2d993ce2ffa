"""What the stand-ins for each firmware share."""

import math

from .robot import VirtualRobot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What `math`, or Pybricks' `umath`, has on every hub.
_MATHS = "acos asin atan atan2 ceil copysign cos degrees e exp floor log pi radians sin sqrt tan"


class FirmwareClass:
    """A class of the firmware's. `_robot` is filled in for each run."""

    _robot: VirtualRobot


def bound_to(robot: VirtualRobot, kind: type) -> "Any":
    """Return a subclass that acts on this robot."""
    return type(kind.__name__, (kind,), {"_robot": robot})


def module(**contents: object) -> "Any":
    return type("Module", (), contents)


def constants(names: str) -> "Any":
    return module(**{name: name for name in names.split()})


def maths() -> "Any":
    return module(**{name: getattr(math, name) for name in _MATHS.split()})


def require(condition: object, problem: str = "Invalid argument") -> None:
    if not condition:
        raise ValueError(problem)
