"""How far a real robot and table are from the plan's."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

from solver.core.errors import InputError, SettingError, quoted, suggestion
from solver.core.reading.documents import Fields, read_toml
from solver.core.reading.source import Source
from solver.robot.simulator.virtual.chassis import USUAL_STRAIGHT, USUAL_TURN

if TYPE_CHECKING:
    from solver.robot.profile import Profile

KIND = "life-errors"

# The largest that a figure may be: by its unit, which is its key's last word, or by its key.
_MOST = {"mm": 100, "deg": 45, "percent": 10, "min": 360, "s": 0.2, "us": 100}
_MOST |= {"missed_percent": 100, "lost_echo_percent": 100, "skid_percent": 100, "range_percent": 50}
_ORDINARY_OVERSHOOT_MM, _ORDINARY_SHORT_TURN_DEG = 4, 3

QUICKEST_PACE = {
    "speed_mm_s": 2 * USUAL_STRAIGHT[0],
    "acceleration_mm_s2": 2 * USUAL_STRAIGHT[1],
    "turn_rate_deg_s": 2 * USUAL_TURN[0],
    "turn_acceleration_deg_s2": 2 * USUAL_TURN[1],
}
"""The figures are for the default pace. Beyond twice that, how they grow is a mere guess."""

_FARTHEST_TOWER_MM = 450  # about two cells: the sensor is known to be poor at small objects


@dataclass(frozen=True, kw_only=True)
class Imperfections:
    """The error figures of a rehearsal. Most are standard deviations at the default pace.

    The defaults are the ordinary ones, which are assumptions and not measurements.
    puzzles/robot-errors.toml says what each one means. Left out, `overshoot_mm` and
    `short_turn_deg` are ordinary too, or less in proportion if `stop_mm` or `stop_deg` is less.
    """

    start_mm: float = 3
    start_deg: float = 0.7
    tower_mm: float = 3
    release_mm: float = 1
    wheel_percent: float = 0.5
    slip_mm: float = 1.5
    veer_deg: float = 0.25
    stop_mm: float = 2
    stop_deg: float = 0.7
    gyro_percent: float = 0.2
    gyro_uneven_percent: float = 0.07
    gyro_drift_deg_min: float = 1
    turn_slip_mm: float = 1.5
    turn_deg: float = 0.15
    scrub_percent: float = 0.5
    pivot_mm: float = 1.5
    line_mm: float = 1
    sensor_mm: float = 1
    latency_s: float = 0.008
    missed_percent: float = 3
    overshoot_mm: float | None = None
    short_turn_deg: float | None = None
    skid_percent: float = 15
    operation_us: float = 2
    cone_deg: float = 35
    range_percent: float = 5
    echo_bias_mm: float = 6.7
    echo_mm: float = 3
    lost_echo_percent: float = 5

    def __post_init__(self) -> None:
        for key, value in vars(self).items():
            if value is None and getattr(Imperfections, key) is None:
                continue
            most = _MOST.get(key) or _MOST[key.rpartition("_")[2]]
            if not (isinstance(value, int | float) and 0 <= value <= most):
                raise SettingError(key, f"it is {value}, but must be from 0 to {most}")
        if self.overshoot_mm is None:
            share = min(1, self.stop_mm / Imperfections.stop_mm)
            object.__setattr__(self, "overshoot_mm", share * _ORDINARY_OVERSHOOT_MM)
        if self.short_turn_deg is None:
            share = min(1, self.stop_deg / Imperfections.stop_deg)
            object.__setattr__(self, "short_turn_deg", share * _ORDINARY_SHORT_TURN_DEG)


KEYS = tuple(key.name for key in fields(Imperfections))

PRESETS = {
    "none": Imperfections(**dict.fromkeys(KEYS, 0)),
    "careful": Imperfections(
        start_mm=1,
        start_deg=0.2,
        tower_mm=2,
        release_mm=0.5,
        wheel_percent=0.2,
        slip_mm=0.5,
        veer_deg=0.1,
        stop_mm=1,
        stop_deg=0.3,
        gyro_percent=0.05,
        gyro_uneven_percent=0.02,
        gyro_drift_deg_min=0.3,
        turn_slip_mm=0.5,
        turn_deg=0.05,
        scrub_percent=0.2,
        pivot_mm=0.5,
        line_mm=0.5,
        sensor_mm=0.5,
        latency_s=0.003,
        missed_percent=1,
        skid_percent=10,
        range_percent=2,
        echo_bias_mm=3,
        echo_mm=2,
        lost_echo_percent=2,
    ),
    "ordinary": Imperfections(),
}


def as_imperfections(errors: Imperfections | str) -> Imperfections:
    if isinstance(errors, Imperfections):
        return errors
    if (name := str(errors).strip().lower()) not in PRESETS:
        raise InputError(f"unknown errors {quoted(errors)}; {suggestion(name, PRESETS)}")
    return PRESETS[name]


def caution(robot: "Profile", errors: Imperfections, *, scans: bool) -> str | None:
    """Say where a robot is beyond what the error figures can speak for, if it is."""
    limits = [(f"drive.{key}", vars(robot.drive)[key], most) for key, most in QUICKEST_PACE.items()]
    if scans and robot.scanner:
        limits.append(("scanner.range_mm", robot.scanner.range_mm, _FARTHEST_TOWER_MM))
    beyond = [f"{key} is {value:g} (over {most})" for key, value, most in limits if value > most]
    if not beyond or errors == PRESETS["none"]:
        return None
    return (
        "this robot is beyond what the error figures can speak for, so a real one may do far "
        f"worse: {', '.join(beyond)}"
    )


def parse_imperfections(source: Source) -> Imperfections:
    """Read a file of figures. A key that is left out keeps its ordinary figure."""
    if not (data := read_toml(source)):
        raise source.error("it has no figures")
    given = Fields(data, source, ("kind", *KEYS))
    if (kind := given.text("kind", KIND)).strip().lower() != KIND:
        raise given.error("kind", f"it is {quoted(kind)}, but error figures are {KIND}")
    try:
        return Imperfections(**{key: given.number(key) for key in KEYS if key in given})
    except SettingError as error:
        raise given.error(error.key, error.problem) from None
