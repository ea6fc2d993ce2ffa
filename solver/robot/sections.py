"""A profile's parts. Each class is a section of the TOML file, and each field a key."""

import math
from dataclasses import dataclass, field
from typing import Any

from solver.robot.steps import Pose
from solver.robot.table import USUAL_TOWER_MM

MOTOR_PORTS = ("A", "B", "C", "D", "E", "F")
EV3_SENSOR_PORTS = ("S1", "S2", "S3", "S4")
_SENSOR_PORTS = MOTOR_PORTS + EV3_SENSOR_PORTS
_DIRECTIONS = ("clockwise", "counterclockwise")
_SIDES = ("x", "y", "z", "-x", "-y", "-z")
_JAWS_ACCELERATION_DEG_S2 = 2000  # a Pybricks motor's own
_STALL_S = 0.2  # for a hub to be sure that the jaws have stopped

NO_PORT = "none"


def move_seconds(distance: float, speed: float, acceleration: float) -> float:
    """Return how long a move from rest to rest takes, in any one unit of distance."""
    if distance < speed**2 / acceleration:  # too short to reach full speed
        return 2 * math.sqrt(distance / acceleration)
    return distance / speed + speed / acceleration


def _between(low: float, high: float, default: float | None, written: str = "always") -> Any:
    """Declare a number's key. A plan file leaves out the default of a key written "if set"."""
    return field(default=default, metadata={"range": (low, high), "written": written})


def _one_of(choices: tuple[object, ...], default: object, written: str = "always") -> Any:
    return field(default=default, metadata={"choices": choices, "written": written})


@dataclass(frozen=True, kw_only=True)
class Drive:
    """Two driven wheels, and how quickly they move the robot."""

    left_port: str = _one_of(MOTOR_PORTS, "A")
    right_port: str = _one_of(MOTOR_PORTS, "B")
    left_direction: str = _one_of(_DIRECTIONS, "counterclockwise")
    right_direction: str = _one_of(_DIRECTIONS, "clockwise")
    wheel_diameter_mm: float = _between(10, 300, 56)
    axle_track_mm: float = _between(20, 500, 112)
    motor_limit_deg_s: float = _between(100, 2000, 1000)
    speed_mm_s: float = _between(5, 5000, 195)
    acceleration_mm_s2: float = _between(10, 50_000, 733)
    turn_rate_deg_s: float = _between(5, 5000, 166)
    turn_acceleration_deg_s2: float = _between(10, 50_000, 750)
    settle_s: float = _between(0, 10, 0.025)
    diagonals: bool = field(default=False, metadata={"written": "if set"})


@dataclass(frozen=True, kw_only=True)
class Body:
    """The robot's outline, measured from its axle, and the gap that it keeps to towers."""

    width_mm: float = _between(20, 500, 160)
    back_mm: float = _between(0, 500, 70)
    front_mm: float = _between(0, 500, 55)
    clearance_mm: float = _between(0, 100, 10)


@dataclass(frozen=True, kw_only=True)
class Gripper:
    """Jaws at the front. `reach_mm` runs from the axle to the centre of a held tower."""

    port: str = _one_of(MOTOR_PORTS, "C")
    direction: str = _one_of(_DIRECTIONS, "clockwise")
    width_mm: float = _between(8, 500, 100)
    reach_mm: float = _between(4, 500, 110)
    tip_mm: float | None = _between(0, 600, None)
    open_deg: float = _between(1, 3600, 90)
    tower_deg: float = _between(0, 3600, 30)
    speed_deg_s: float = _between(10, 2000, 300)
    duty_limit_percent: int = _between(1, 100, 40)
    grab_s: float = _between(0, 30, 0.7)
    release_s: float = _between(0, 30, 0.7)

    @property
    def tip(self) -> float:
        """How far ahead the jaws end: by default, level with the front of a held tower."""
        return self.reach_mm + USUAL_TOWER_MM // 2 if self.tip_mm is None else self.tip_mm

    @property
    def shutting_s(self) -> float:
        """The seconds that a grab takes: `grab_s`, unless the jaws need longer to stall."""
        return max(self.grab_s, (self.open_deg - self.tower_deg) / self.speed_deg_s + _STALL_S)

    @property
    def opening_s(self) -> float:
        """The seconds that a release takes: `release_s`, unless the jaws need longer to open."""
        travel = self.open_deg - self.tower_deg
        return max(
            self.release_s, move_seconds(travel, self.speed_deg_s, _JAWS_ACCELERATION_DEG_S2)
        )


@dataclass(frozen=True, kw_only=True)
class Start:
    """Where the middle of the axle starts, from the centre of the top-left cell, with y down."""

    x_mm: float = _between(-10_000, 10_000, -220)
    y_mm: float = _between(-10_000, 10_000, 0)
    heading_deg: int = _one_of((0, 90, 180, 270, -90, -180), 0)

    @property
    def pose(self) -> Pose:
        return Pose(round(self.x_mm, 6), round(self.y_mm, 6), self.heading_deg % 360)


@dataclass(frozen=True, kw_only=True)
class Surroundings:
    """How far the axle may go beyond the outer cells' centres, and whether the mat has walls."""

    room_mm: float = _between(0, 10_000, 220)
    walls: bool = False


@dataclass(frozen=True, kw_only=True)
class Hub:
    """The hub that runs the program, and how it is mounted."""

    model: str = _one_of(("prime", "inventor", "ev3"), "prime")
    gyro: bool = True
    gyro_port: str | None = _one_of(EV3_SENSOR_PORTS, None)
    gyro_full_turn_deg: float = _between(330, 390, 360)
    beep_s: float = _between(0, 30, 1)
    program_kb: float | None = _between(1, 100_000, None)
    top_side: str = _one_of(_SIDES, "z", written="if set")
    front_side: str = _one_of(_SIDES, "x", written="if set")


@dataclass(frozen=True, kw_only=True)
class Sensors:
    """Colour sensors that look down, side by side, to square on the lines or to track them."""

    left_port: str = _one_of((*_SENSOR_PORTS, NO_PORT), "E")
    right_port: str = _one_of((*_SENSOR_PORTS, NO_PORT), "F")
    ahead_mm: float = _between(-500, 500, 40)
    apart_mm: float = _between(40, 500, 100)
    black_percent: int = _between(0, 100, 10)
    white_percent: int = _between(0, 100, 90)
    square_s: float = _between(0.2, 30, 0.8)
    per_generation: int = _between(1, 100, 1)
    mode: str = _one_of(("square", "track"), "square", written="if set")
    latency_s: float = _between(0, 0.2, 0.02, written="if set")

    @property
    def places(self) -> dict[str, float]:
        """How far right of the centre line each sensor is, by its side."""
        places = {"left": -self.apart_mm / 2, "right": self.apart_mm / 2}
        return {side: mm for side, mm in places.items() if vars(self)[f"{side}_port"] != NO_PORT}


@dataclass(frozen=True, kw_only=True)
class Scanner:
    """A distance sensor that looks sideways, below the towers' tops, to find out the board.

    Its face is `ahead_mm` ahead of the axle and `out_mm` from the centre line, on the side to
    which it `looks`. `range_mm` is the farthest from that face that it sees a tower.
    """

    port: str = _one_of(_SENSOR_PORTS, "D")
    looks: str = _one_of(("left", "right"), "left")
    ahead_mm: float = _between(-500, 500, 0)
    out_mm: float = _between(0, 250, 80)
    range_mm: float = _between(50, 2550, 400)


SECTIONS: dict[str, Any] = {
    "drive": Drive,
    "body": Body,
    "gripper": Gripper,
    "start": Start,
    "table": Surroundings,
    "hub": Hub,
    "sensors": Sensors,
    "scanner": Scanner,
}
