"""A robot's description. Each class is a section of the TOML file, and each field a key."""

import math
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, NoReturn

from solver.core.errors import InputError
from solver.robot.steps import Pose, Step
from solver.robot.table import CELL_MM, EDGE_MM, TOWER_MM

_MOTOR_PORTS = ("A", "B", "C", "D", "E", "F")
_EV3_SENSOR_PORTS = ("S1", "S2", "S3", "S4")
_DIRECTIONS = ("clockwise", "counterclockwise")
_MOTOR_ACCELERATION_DEG_S2 = 20_000  # the most that Pybricks' controller accepts


class ProfileError(InputError):
    """A setting that no robot can have."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key}: {problem}")
        self.key, self.problem = key, problem


def _between(low: float, high: float, default: float | None) -> Any:
    return field(default=default, metadata={"range": (low, high)})


def _one_of(choices: tuple[object, ...], default: object) -> Any:
    return field(default=default, metadata={"choices": choices})


@dataclass(frozen=True, kw_only=True)
class Drive:
    left_port: str = _one_of(_MOTOR_PORTS, "A")
    right_port: str = _one_of(_MOTOR_PORTS, "B")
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


@dataclass(frozen=True, kw_only=True)
class Body:
    width_mm: float = _between(20, 500, 160)
    back_mm: float = _between(0, 500, 70)
    front_mm: float = _between(0, 500, 55)
    clearance_mm: float = _between(0, 100, 10)


@dataclass(frozen=True, kw_only=True)
class Gripper:
    port: str = _one_of(_MOTOR_PORTS, "C")
    direction: str = _one_of(_DIRECTIONS, "clockwise")
    width_mm: float = _between(TOWER_MM, 500, 100)
    reach_mm: float = _between(TOWER_MM // 2, 500, 110)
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
        return self.reach_mm + TOWER_MM // 2 if self.tip_mm is None else self.tip_mm


@dataclass(frozen=True, kw_only=True)
class Start:
    x_mm: float = _between(-EDGE_MM, 10_000, -220)
    y_mm: float = _between(-EDGE_MM, 10_000, 0)
    heading_deg: int = _one_of((0, 90, 180, 270, -90, -180), 0)

    @property
    def pose(self) -> Pose:
        return Pose(round(self.x_mm, 6), round(self.y_mm, 6), self.heading_deg % 360)


@dataclass(frozen=True, kw_only=True)
class Surroundings:
    room_mm: float = _between(0, EDGE_MM, 220)
    walls: bool = False


@dataclass(frozen=True, kw_only=True)
class Hub:
    model: str = _one_of(("prime", "inventor", "ev3"), "prime")
    gyro: bool = True
    gyro_port: str | None = _one_of(_EV3_SENSOR_PORTS, None)
    gyro_full_turn_deg: float = _between(330, 390, 360)
    beep_s: float = _between(0, 30, 1)
    program_kb: float | None = _between(1, 100_000, None)


@dataclass(frozen=True, kw_only=True)
class Sensors:
    """Two colour sensors that look down, side by side, for squaring on the black lines."""

    left_port: str = _one_of(_MOTOR_PORTS + _EV3_SENSOR_PORTS, "E")
    right_port: str = _one_of(_MOTOR_PORTS + _EV3_SENSOR_PORTS, "F")
    ahead_mm: float = _between(-500, 500, 40)
    apart_mm: float = _between(40, CELL_MM - 20, 100)
    black_percent: int = _between(0, 100, 10)
    white_percent: int = _between(0, 100, 90)
    square_s: float = _between(0.2, 30, 0.8)
    per_generation: int = _between(1, 100, 1)


class Box(NamedTuple):
    """A rectangle in the robot's frame: mm ahead of the axle, and mm right of the centre line."""

    back: float
    front: float
    left: float
    right: float


@dataclass(frozen=True, kw_only=True)
class Profile:
    """A robot that could be built: an impossible setting raises an error that names its key."""

    drive: Drive = Drive()
    body: Body = Body()
    gripper: Gripper = Gripper()
    start: Start = Start()
    table: Surroundings = Surroundings()
    hub: Hub = Hub()
    sensors: Sensors | None = None

    def __post_init__(self) -> None:
        _check_each_key(self)
        _check_ports(self)
        _check_motors(self)
        _check_shape(self)

    def footprint(self, *, loaded: bool = False) -> tuple[Box, ...]:
        """The body, the gripper and, if loaded, the tower in it."""
        body, gripper, half = self.body, self.gripper, TOWER_MM / 2
        boxes = (
            Box(-body.back_mm, body.front_mm, -body.width_mm / 2, body.width_mm / 2),
            Box(body.front_mm, gripper.tip, -gripper.width_mm / 2, gripper.width_mm / 2),
            Box(gripper.reach_mm - half, gripper.reach_mm + half, -half, half),
        )
        return boxes if loaded else boxes[:2]

    def seconds(self, step: Step) -> float:
        drive = self.drive
        match step.op:
            case "straight":
                moving = _trapezoid(abs(step.mm), drive.speed_mm_s, drive.acceleration_mm_s2)
            case "turn":
                rate, acceleration = drive.turn_rate_deg_s, drive.turn_acceleration_deg_s2
                moving = _trapezoid(abs(step.deg), rate, acceleration)
            case "grab":
                return self.gripper.grab_s
            case "release":
                return self.gripper.release_s
            case "beep":
                return self.hub.beep_s
            case "square":
                return self.sensors.square_s if self.sensors else 0
        return moving + drive.settle_s

    def ports(self) -> dict[str, str]:
        """The port of each device, by its key."""
        ports = {
            "drive.left_port": self.drive.left_port,
            "drive.right_port": self.drive.right_port,
            "gripper.port": self.gripper.port,
        }
        if self.hub.gyro_port:
            ports["hub.gyro_port"] = self.hub.gyro_port
        if self.sensors:
            ports["sensors.left_port"] = self.sensors.left_port
            ports["sensors.right_port"] = self.sensors.right_port
        return ports


def _trapezoid(distance: float, speed: float, acceleration: float) -> float:
    if distance < speed**2 / acceleration:  # too short to reach full speed
        return 2 * math.sqrt(distance / acceleration)
    return distance / speed + speed / acceleration


def _refuse(key: str, value: object, problem: str) -> NoReturn:
    raise ProfileError(key, f"it is {value}, {problem}")


def _check_each_key(profile: Profile) -> None:
    for name, section in vars(profile).items():
        for setting in fields(section) if section else ():
            key, value = f"{name}.{setting.name}", getattr(section, setting.name)
            if value is None and setting.default is None:
                continue
            choices = setting.metadata.get("choices")
            if choices and value not in choices:
                _refuse(key, repr(value), f"but must be one of {', '.join(map(str, choices))}")
            low, high = setting.metadata.get("range", (None, None))
            if low is not None and not low <= value <= high:
                _refuse(key, value, f"but must be from {low} to {high}")


def _check_ports(profile: Profile) -> None:
    owners: dict[str, str] = {}
    for key, port in profile.ports().items():
        if owners.setdefault(port, key) != key:
            _refuse(key, port, f"and so is {owners[port]}: give each device a port of its own")


def check_wheels(drive: Drive, deg_s: float, deg_s2: float, motors: str) -> None:
    """Refuse to ask more speed or acceleration of the wheels than their motors have."""
    mm_per_deg = math.pi * drive.wheel_diameter_mm / 360
    turn_per_deg = drive.wheel_diameter_mm / drive.axle_track_mm
    for name, most in (
        ("speed_mm_s", deg_s * mm_per_deg),
        ("turn_rate_deg_s", deg_s * turn_per_deg),
        ("acceleration_mm_s2", deg_s2 * mm_per_deg),
        ("turn_acceleration_deg_s2", deg_s2 * turn_per_deg),
    ):
        if (value := getattr(drive, name)) > most:
            wheels = f"{drive.wheel_diameter_mm:g} mm wheels"
            _refuse(f"drive.{name}", value, f"beyond {motors}: {int(most)} at most on {wheels}")


def _check_motors(profile: Profile) -> None:
    drive, gripper = profile.drive, profile.gripper
    check_wheels(drive, drive.motor_limit_deg_s, _MOTOR_ACCELERATION_DEG_S2, "the motors")
    if gripper.speed_deg_s > drive.motor_limit_deg_s:
        limit = f"beyond the motors: {drive.motor_limit_deg_s:g} at most"
        _refuse("gripper.speed_deg_s", gripper.speed_deg_s, limit)
    if gripper.tower_deg >= gripper.open_deg:
        _refuse("gripper.tower_deg", gripper.tower_deg, "but must be less than gripper.open_deg")


def _check_shape(profile: Profile) -> None:
    body, gripper, sensors = profile.body, profile.gripper, profile.sensors
    nearest = body.front_mm + max(body.clearance_mm, 1) + TOWER_MM / 2
    if gripper.reach_mm < nearest:
        advice = f"it must be {nearest:g} or more, or body.front_mm less"
        _refuse("gripper.reach_mm", gripper.reach_mm, f"so a tower is too near the body: {advice}")
    if gripper.tip <= (face := gripper.reach_mm - TOWER_MM / 2):
        _refuse("gripper.tip_mm", gripper.tip, f"short of a held tower, which begins at {face:g}")
    if profile.drive.axle_track_mm > body.width_mm:
        problem = f"wider than the body: raise body.width_mm ({body.width_mm:g}) over the wheels"
        _refuse("drive.axle_track_mm", profile.drive.axle_track_mm, problem)
    if sensors is None:
        return
    if not -body.back_mm <= sensors.ahead_mm <= gripper.tip:
        _refuse("sensors.ahead_mm", sensors.ahead_mm, "which is outside the robot")
    if sensors.apart_mm > max(body.width_mm, gripper.width_mm):
        _refuse("sensors.apart_mm", sensors.apart_mm, "which is wider than the robot")
    if sensors.white_percent < sensors.black_percent + 10:
        problem = "but must be at least 10 above sensors.black_percent"
        _refuse("sensors.white_percent", sensors.white_percent, problem)
