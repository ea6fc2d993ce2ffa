"""What is plugged into the hub. A motor's angle is positive where it drives forward or opens."""

from math import sqrt

from .trajectory import FOREVER, Trajectory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .robot import VirtualRobot

_STICKING_PERCENT = 15  # at this duty or less, a motor does not turn
_SPOT_MM = 4  # the radius of what a colour sensor sees
_POLL_S = 0.01


class Servo:
    """What every motor has. `way` is 1 if positive is clockwise, and -1 if not."""

    def __init__(self, robot: "VirtualRobot", direction: str) -> None:
        self.robot = robot
        self.way: int = 1 if direction == "clockwise" else -1
        self.coasting = True

    def angle(self) -> float:
        raise NotImplementedError

    def speed(self) -> float:
        raise NotImplementedError

    def done(self) -> bool:
        raise NotImplementedError

    def run_to(self, target: float, speed: float, acceleration: float) -> None:
        raise NotImplementedError

    def run(self, speed: float, acceleration: float) -> None:
        raise NotImplementedError

    def push(self, percent: float, speed: float, stall_s: float = _POLL_S) -> None:
        """Turn at a fixed duty, until something is in the way. It takes `stall_s` to notice."""
        raise NotImplementedError

    def coast(self) -> None:
        raise NotImplementedError


class Wheel(Servo):
    def __init__(self, robot: "VirtualRobot", direction: str, side: int) -> None:
        super().__init__(robot, direction)
        self.side = side
        # A profile's settling time is all that a move adds, so it covers the wait for a poll.
        self._settle_s: float = max(0, robot.conditions.robot["drive"]["settle_s"] - _POLL_S)

    def angle(self) -> float:
        segment = self.robot.chassis.segment
        return (segment.left, segment.right)[self.side] + segment.turned(self.robot.clock)[
            self.side
        ]

    def speed(self) -> float:
        return self.robot.chassis.segment.wheels[self.side].speed(self.robot.clock)

    def done(self) -> bool:
        return self.robot.clock >= self.robot.chassis.segment.end + self._settle_s

    def reference(self) -> Trajectory:
        """Where the controller wants the wheel now. A new move goes on from there."""
        now, old = self.robot.clock, self.robot.chassis.segment.wheels[self.side]
        return Trajectory(now, old.angle(now), old.speed(now))

    def run_to(self, target: float, speed: float, acceleration: float) -> None:
        self._follow(self.reference().towards(target, speed, acceleration))

    def run(self, speed: float, acceleration: float) -> None:
        self._follow(self.reference().running(speed, acceleration))

    def coast(self) -> None:
        self.robot.stop_wheels()

    def _follow(self, trajectory: Trajectory) -> None:
        wheels = list(self.robot.chassis.segment.wheels)
        wheels[self.side] = trajectory
        self.robot.drive(wheels, False)


class Jaws(Servo):
    """They take the profile's time to grab or release, unless their angles and speed need more."""

    def __init__(self, robot: "VirtualRobot") -> None:
        self._facts = robot.conditions.robot["gripper"]
        super().__init__(robot, self._facts["direction"])
        self._widest: float = 2 * self._facts["open_deg"]
        self._path = Trajectory(0, self._facts["open_deg"] / 2)
        self._blocked = False
        self.squeezing = False

    def angle(self) -> float:
        return self._path.angle(self.robot.clock)

    def speed(self) -> float:
        return self._path.speed(self.robot.clock)

    def done(self) -> bool:
        return not self._blocked and self.robot.clock >= self._path.end

    def seconds_left(self) -> float:
        return max(0, self._path.end - self.robot.clock)

    def run_to(self, target: float, speed: float, acceleration: float) -> None:
        self._move(target, speed, acceleration, self._facts["release_s"] - _POLL_S)
        self.squeezing = False

    def push(self, percent: float, speed: float, stall_s: float = _POLL_S) -> None:
        if abs(percent) <= _STICKING_PERCENT:
            self.run_to(self.angle(), speed, 1)
        else:
            self._move(percent * FOREVER, speed, 1e6, self._facts["grab_s"] - stall_s)
        self.squeezing = percent < -_STICKING_PERCENT

    def coast(self) -> None:
        self._path = Trajectory(self.robot.clock, self.angle())
        self.coasting, self.squeezing = True, False

    def _move(self, target: float, speed: float, acceleration: float, least_s: float) -> None:
        robot, angle, on_tower = self.robot, self.angle(), self._facts["tower_deg"]
        grabs = target < on_tower + 1 < angle and not robot.mat.holding
        releases = target > on_tower + 1 and robot.mat.holding
        if grabs or releases:
            robot.handle("grab" if grabs else "release")
        stop = max(on_tower if robot.mat.holding else 0, min(target, self._widest))
        spare = least_s**2 - 4 * abs(stop - angle) / acceleration
        if (grabs or releases) and least_s > 0 and spare > 0:  # slow down to take that long
            speed = min(speed, acceleration * (least_s - sqrt(spare)) / 2)
        self._path = Trajectory(robot.clock, angle).towards(stop, speed, acceleration)
        self._blocked, self.coasting = stop != target, False


class LineSensor:
    """A colour sensor. Far from a line it is sure to see white for a while, and is not asked."""

    def __init__(self, robot: "VirtualRobot", right: float) -> None:
        conditions, self._robot = robot.conditions, robot
        facts = conditions.robot["sensors"]
        self._arm: complex = complex(facts["ahead_mm"], right) + conditions.offset("sensor_mm")
        # A calibrated latency includes the average wait for the program's next poll.
        self._delay: float = facts["latency_s"] - _POLL_S / 2 + conditions.error("latency_s")
        self._black: int = facts["black_percent"]
        self._white: int = facts["white_percent"]
        self._on_line = self._missing = False
        self.white_until = 0.0

    def reflection(self) -> int:
        robot = self._robot
        if robot.clock < self.white_until:
            return self._white
        spot, segment = robot.ahead(self._arm, robot.clock - self._delay), robot.chassis.segment
        clear = robot.mat.to_black(spot) - _SPOT_MM
        if clear > 0:
            self._on_line = False
            if segment.op == "straight" and robot.clock - self._delay > segment.began:
                fastest = 1.1 * segment.wheels[0].top_speed * robot.chassis.mm_per_deg
                self.white_until = robot.clock + clear / max(fastest, 1)
            return self._white
        if not self._on_line:
            passing = segment.op == "straight" and robot.clock < segment.end
            self._on_line, self._missing = (
                True,
                passing and robot.conditions.happens("missed_percent"),
            )
        if self._missing and segment.op == "straight":
            return self._white
        return round(self._white + (self._white - self._black) * max(-1, clear / (2 * _SPOT_MM)))
