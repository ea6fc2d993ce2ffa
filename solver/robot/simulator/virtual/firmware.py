"""What the stand-ins for each firmware share."""

import math

from .robot import VirtualRobot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class FirmwareClass:
    """A class of the firmware's. `_robot` is filled in for each run."""

    _robot: VirtualRobot


def bound_to(robot: VirtualRobot, kind: type) -> "Any":
    return type(kind.__name__, (kind,), {"_robot": robot})


def module(**contents: object) -> "Any":
    return type("Module", (), contents)


def constants(names: str) -> "Any":
    return module(**{name: name for name in names.split()})


def maths() -> "Any":
    return module(cos=math.cos, sin=math.sin, radians=math.radians)


def require(condition: object, problem: str = "Invalid argument") -> None:
    if not condition:
        raise ValueError(problem)
