"""Steering

The plan's turns and straights give a series of target points. The robot aims at each from where it
believes it is, so errors do not add up.
"""

from collections.abc import Callable

from .driving import heading, start_straight, start_turn
from .hardware import RED, open_jaws, play_tone, set_light
from .kalman import DISTANCE_SCALE, TURN_SCALE, X, Y, estimate
from .lines import line_sensors
from .robot import grip, move, odometer
from .settings import ACCELERATION, LATENCY, PITCH, REACH, SENSORS_AHEAD, START_POSE
from .switches import HAS_GYRO, HUB, HUB_STEERS, SCANS
from .units import DEGREE, cos, sin

MAX_AIM = 6 * DEGREE  # off the plan's heading
MAX_TURN_AT_TOWER = 2 * DEGREE  # while a tower stands between the jaws
MIN_TURN = 0.6 * DEGREE  # the hub would round a smaller one to nothing
CLOSE_BY = 60  # mm: a target this near is not worth a wide swing of the jaws
TOLERANCE = 5 if HUB == "ev3" else 4  # mm: a smaller miss is not worth the time of a correction
OFF_COURSE = 10  # mm to one side of the target, which is worth a stop to aim again
RETRY_DEPTH = 15  # mm further in, at each new try for a tower

planned_x: float = START_POSE[0]  # where the plan has got to
planned_y: float = START_POSE[1]
planned_heading = START_POSE[2] * DEGREE
legs: list[list[float]] = []  # [degrees to turn, mm to drive] that are still to be done
tower_between_jaws = False


def clamp(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


def turn_to(angle: float) -> None:
    move(start_turn, (angle - estimate.heading()) / DEGREE / (1 + estimate.state[TURN_SCALE]))
    estimate.predict(odometer())
    estimate.predict_turn(heading())


def aim_at(x: float, y: float, turning: bool) -> None:
    """Face so that a point, ahead or behind, comes onto the centre line."""
    ahead, right = estimate.offset(x, y, planned_heading)
    angle = planned_heading + clamp(right * ahead / (ahead**2 + CLOSE_BY**2), MAX_AIM)
    if turning:
        turn_to(angle)
        if HUB_STEERS or not HAS_GYRO:
            return
    error = angle - estimate.heading()
    if abs(error * ahead) > TOLERANCE and abs(error) > MIN_TURN:
        limit = MAX_TURN_AT_TOWER if tower_between_jaws else 2 * MAX_AIM
        turn_to(estimate.heading() + clamp(error, limit))


class Approach:
    """The plan's next straight, which ends with its target `reach` mm ahead of the axle."""

    def __init__(self, mm: float, reach: float, on_tick: Callable[[], float | None] | None) -> None:
        self.reach, self.on_tick = reach, on_tick
        self.start_x, self.start_y = planned_x, planned_y
        self.off_course = False
        self.set_length(mm)

    def set_length(self, mm: float) -> None:
        global planned_x, planned_y
        dx, dy = cos(planned_heading), sin(planned_heading)
        planned_x, planned_y = self.start_x + mm * dx, self.start_y + mm * dy
        self.x, self.y = planned_x + self.reach * dx, planned_y + self.reach * dy

    def remaining(self) -> float:
        """Return the mm that the wheels have still to count."""
        ahead = estimate.offset(self.x, self.y, estimate.heading())[0]
        return (ahead - self.reach) / (1 + estimate.state[DISTANCE_SCALE])

    def drive(self) -> bool:
        """Drive, and return False if the robot stopped early because it was off course."""
        self.off_course = False
        for sensor in line_sensors:
            sensor.reset()
        move(start_straight, self.remaining(), self.watch)
        if HAS_GYRO and not HUB_STEERS:
            # Nothing held the robot straight, so it drove at the mean of the two headings.
            estimate.measured_heading = (estimate.measured_heading + heading()) / 2
            estimate.predict(odometer())
            estimate.measured_heading = heading()
        else:
            estimate.predict(odometer())
        return not self.off_course

    def watch(self) -> None:
        for sensor in line_sensors:
            crossing = sensor.crossing()
            if crossing:
                self.correct(sensor.right, *crossing)
        if SCANS:
            length = self.on_tick() if self.on_tick else None
            if length is not None:
                self.on_tick = None
                self.set_length(length)
                estimate.predict(odometer())
                if not self.off_course:
                    start_straight(self.remaining())

    def correct(self, right: float, middle: float, width: float, speed: float) -> None:
        """Learn from a line, and change the rest of the drive if there is room to brake."""
        here = odometer()
        estimate.predict(here)
        before = self.remaining()
        estimate.update_with_line(SENSORS_AHEAD - (here - middle + speed * LATENCY), right, width)
        rest, braking = self.remaining(), speed * abs(speed) / (2 * ACCELERATION)
        if self.off_course or rest * speed < 0 or abs(rest) < abs(braking) + 3:
            return
        aside = estimate.offset(self.x, self.y, estimate.heading())[1]
        self.off_course = abs(rest) > PITCH and abs(aside) > OFF_COURSE
        if self.off_course:
            start_straight(1.3 * braking)
        elif abs(rest - before) > 0.5:
            start_straight(rest)


def drive_leg(
    degrees: float, mm: float, reach: float, on_tick: Callable[[], float | None] | None = None
) -> None:
    """Turn, then drive. With a reach, it is the jaws that must arrive, and not the axle."""
    global planned_heading, tower_between_jaws
    planned_heading += degrees * DEGREE
    approach = Approach(mm, reach, on_tick)
    estimate.predict(odometer())
    aim_at(approach.x, approach.y, degrees != 0)
    if mm:
        tower_between_jaws = False
        while not approach.drive():
            aim_at(approach.x, approach.y, False)
    if abs(approach.remaining()) > TOLERANCE:
        approach.drive()


def finish_moves(reach: float = 0, on_tick: Callable[[], float | None] | None = None) -> None:
    """Drive the legs that are waiting. Only now is it known what the last one is for."""
    while len(legs) > 1:
        degrees, mm = legs.pop(0)
        drive_leg(degrees, mm, 0)
    if legs:
        degrees, mm = legs.pop()
        drive_leg(degrees, mm, reach, on_tick)


def position() -> tuple[float, float, float]:
    """Return x and y in mm and the heading in radians. It is quick enough for every tick."""
    mm = 0 if estimate.odometer is None else odometer() - estimate.odometer
    mm, angle = mm * (1 + estimate.state[DISTANCE_SCALE]), estimate.heading()
    return estimate.state[X] + mm * cos(angle), estimate.state[Y] + mm * sin(angle), angle


def turn(degrees: float) -> None:
    """Pivot: right if positive, left if negative."""
    legs.append([degrees, 0])


def straight(mm: float) -> None:
    if not legs or legs[-1][1]:
        legs.append([0, 0])
    legs[-1][1] = mm


def straight_watching(mm: float, on_tick: Callable[[], float | None]) -> None:
    """Drive, and call `on_tick` on the way until it returns a new length for the whole straight."""
    straight(mm)
    finish_moves(0, on_tick)


def pick_up() -> None:
    """After a miss, back off along the way in, past a line if it had one, and try deeper."""
    global tower_between_jaws
    way_in = min(legs[-1][1], PITCH) if legs else 0
    finish_moves(REACH)
    depth = 0
    while not grip():
        if depth == 2 * RETRY_DEPTH:
            set_light(RED)  # there is no tower
            break
        open_jaws()
        tower_between_jaws = True
        drive_leg(0, -way_in - depth, 0)
        depth += RETRY_DEPTH
        drive_leg(0, way_in + depth, REACH)
    if depth:
        drive_leg(0, -depth, 0)


def release() -> None:
    global tower_between_jaws
    finish_moves(REACH)
    open_jaws()
    tower_between_jaws = True


def square() -> None:
    """A robot that tracks the lines need not stop for one."""


def beep() -> None:
    finish_moves()
    play_tone()
