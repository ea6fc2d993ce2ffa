"""Two wheels, and where they really take the robot."""

from math import degrees, pi, radians, sqrt

from .conditions import Conditions, unit_vector
from .trajectory import FOREVER, Trajectory

_SHORTEST_SLIP_MM = 20  # a shorter straight slips in proportion


class MotionSegment:
    """The motion from one command to the next. Its errors grow in step with it."""

    def __init__(self, chassis: "Chassis", now: float, wheels: "list[Trajectory]") -> None:
        self.began, self.wheels = now, wheels
        self.place, self.heading, self.counted = chassis.place, chassis.heading, chassis.counted
        self.left, self.right = wheels[0].angle(now), wheels[1].angle(now)
        self.end = max(wheels[0].end, wheels[1].end)
        self.op = "square"  # or "straight" or "turn", when both wheels have targets
        self.roll = complex(chassis.mm_per_deg)  # mm, with any veer, for a degree of both wheels
        self.swing = chassis.swing  # radians for a degree of the wheels in opposite ways
        self.curve = 0.0  # radians for a degree of both wheels
        self.unseen = 0.0  # the share of a turn that the gyro misses
        self.skid = 0j  # mm for each radian of a turn
        self.overshoot = 0.0, 0.0  # each wheel's, from the end until the next command
        self.steered = self.logged = False
        self._pivot = chassis.pivot

    def turned(self, time: float) -> "tuple[float, float]":
        """The degrees that each wheel has turned since the segment began."""
        left, right = self.wheels
        if time >= self.end:
            over = self.overshoot
            return left.target - self.left + over[0], right.target - self.right + over[1]
        return left.angle(time) - self.left, right.angle(time) - self.right

    def angle(self, left: float, right: float) -> float:
        """The turn that the gyro feels."""
        return (left - right) / 2 * self.swing + (left + right) / 2 * self.curve

    def pose(self, left: float, right: float) -> "tuple[complex, float]":
        angle = self.angle(left, right) * (1 + self.unseen)
        moved = (left + right) / 2 * self.roll * unit_vector(self.heading + angle / 2)
        if angle:
            moved += self._pivot * (unit_vector(self.heading) - unit_vector(self.heading + angle))
        return self.place + moved + self.skid * angle, self.heading + angle


class Chassis:
    """`place`, `heading` and `counted`, the gyro's degrees, are as the present segment began."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions, error = conditions, conditions.error
        drive, start = conditions.robot["drive"], conditions.robot["start"]
        self.place = complex(start["x_mm"], start["y_mm"]) + conditions.offset("start_mm")
        self.heading = radians(start["heading_deg"] + error("start_deg"))
        self.counted = 0.0
        wheel: float = drive["wheel_diameter_mm"] * (1 + error("wheel_percent") / 100)
        self.mm_per_deg = wheel * pi / 360
        self.swing: float = 2 * self.mm_per_deg / drive["axle_track_mm"]
        self.pivot = conditions.offset("pivot_mm")
        scale = (
            conditions.robot["hub"]["gyro_full_turn_deg"] / 360 * (1 + error("gyro_percent") / 100)
        )
        uneven = error("gyro_uneven_percent") / 100
        self._gyro_scales: tuple[float, float] = scale * (1 - uneven), scale * (1 + uneven)
        self._drift = error("gyro_drift_deg_min") / 60
        self.segment = self.before = MotionSegment(self, 0, [Trajectory(0, 0), Trajectory(0, 0)])

    def pose(self, time: float) -> "tuple[complex, float]":
        segment = self.segment if time >= self.segment.began else self.before
        return segment.pose(*segment.turned(max(time, segment.began)))

    def gyro(self, time: float, turned: "tuple[float, float] | None" = None) -> float:
        angle = self.segment.angle(*(turned or self.segment.turned(time)))
        return self.counted + self._count(angle) + self._drift * time

    def wheel_degrees(self, counted: float) -> float:
        """What the wheels must turn, in opposite ways, for the gyro to count this."""
        return radians(counted / self._gyro_scales[counted > 0]) / self.swing

    def command(self, now: float, wheels: "list[Trajectory]", steered: bool) -> None:
        """Begin a segment. In a `steered` one, the hub holds the heading by its gyro."""
        old = self.segment
        turned = wheels[0].angle(now) - old.left, wheels[1].angle(now) - old.right
        self.place, self.heading = old.pose(*turned)
        self.counted += self._count(old.angle(*turned))
        if now > old.began:
            self.before = old
        segment = self.segment = MotionSegment(self, now, wheels)
        segment.steered = steered
        if segment.end in (now, FOREVER):
            return
        left, right = wheels[0].target - segment.left, wheels[1].target - segment.right
        segment.op = "straight" if abs(left + right) > abs(left - right) else "turn"
        old = self.before
        if old.op == segment.op == "straight" and now < old.end:  # the same move, issued again
            segment.roll, segment.curve, segment.overshoot = old.roll, old.curve, old.overshoot
        elif segment.op == "straight":
            self._spoil_straight(segment, abs(left + right) / 2 * self.mm_per_deg)
        else:
            self._spoil_turn(segment, abs(left - right) / 2 * self.swing)

    def _spoil_straight(self, segment: MotionSegment, mm: float) -> None:
        error, over = self._conditions.error, max(mm, _SHORTEST_SLIP_MM)
        veer = radians(error("veer_deg"))
        segment.roll *= (1 + error("slip_mm") / over) * unit_vector(veer)
        segment.curve = 0 if segment.steered else veer * self.mm_per_deg / over
        overshoot = error("stop_mm") / self.mm_per_deg
        segment.overshoot = overshoot, overshoot

    def _spoil_turn(self, segment: MotionSegment, angle: float) -> None:
        if not angle:
            return
        error = self._conditions.error
        per_radian = sqrt(angle / (pi / 2)) / angle  # the quarter turns' errors are independent
        segment.skid = self._conditions.offset("turn_slip_mm") * per_radian
        segment.unseen = radians(error("turn_deg")) * per_radian
        segment.swing *= 1 if segment.steered else 1 + error("scrub_percent") / 100
        overshoot = radians(error("stop_deg")) / self.swing
        segment.overshoot = overshoot, -overshoot

    def _count(self, angle: float) -> float:
        return degrees(angle) * self._gyro_scales[angle > 0]
