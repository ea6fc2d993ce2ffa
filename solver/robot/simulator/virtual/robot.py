"""One robot on one table, with its clock, the hand at its buttons, and a log of what it does."""

from math import degrees

from .chassis import Chassis
from .conditions import Conditions, unit_vector
from .devices import Jaws, LineSensor, Servo, Wheel
from .mat import Mat, PlacedTower
from .trajectory import Trajectory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_ENODEV = 19
_PATIENCE_S = 60  # for a program to ask for the next button, before the round
_HESITATION_S, _PRESS_S, _LONG_PRESS_S = 0.05, 0.1, 1.0


class RunOverError(Exception):
    """Nothing more can happen. The cause is touch, edge, dropped, stuck or late."""

    def __init__(self, cause: str, tower: "PlacedTower | None" = None) -> None:
        super().__init__(cause)
        self.cause, self.tower = cause, tower


class LoggedStep:
    """One step as it really went. `amount` is in mm or degrees; the rest is as it ended."""

    def __init__(
        self, robot: "VirtualRobot", op: str, began: float, before: "tuple[complex, float]"
    ) -> None:
        self.op, self.amount = op, 0.0
        self.began = self.ended = began
        self.before = self.after = before
        self.towers, self.holding = robot.mat.towers, robot.mat.holding


class VirtualRobot:
    """`presses` names each button in turn, with "hold " before it for a long press."""

    def __init__(self, conditions: Conditions, presses: "Iterable[str]") -> None:
        self.conditions, self.clock = conditions, 0.0
        self.mat, self.chassis = Mat(conditions), Chassis(conditions)
        drive, sensors = conditions.robot["drive"], conditions.robot["sensors"]
        self.wheels = (
            Wheel(self, drive["left_direction"], 0),
            Wheel(self, drive["right_direction"], 1),
        )
        self.jaws = Jaws(self)
        self.motors: dict[str, Servo] = {
            drive["left_port"]: self.wheels[0],
            drive["right_port"]: self.wheels[1],
            conditions.robot["gripper"]["port"]: self.jaws,
        }
        self.line_sensors: dict[str, LineSensor] = {}
        if sensors:
            self.line_sensors[sensors["left_port"]] = LineSensor(self, -sensors["apart_mm"] / 2)
            self.line_sensors[sensors["right_port"]] = LineSensor(self, sensors["apart_mm"] / 2)

        self.gyro_sense = 1
        """-1 if the firmware takes the hub to be upside down, and 0 if on its side."""
        self.log: list[LoggedStep] = []
        self.printed: list[str] = []
        self.light, self.text = "", ""
        self.pixels: dict[tuple[int, int], int] = {}
        self.started: float | None = None
        """When the robot first acted after a press. The round's time counts from then."""
        self._presses, self._pressed = iter(presses), ""
        self._let_go = self._polled = self._waiting_since = 0.0
        self._deadline: float = _PATIENCE_S

    def wait(self, time: float) -> None:
        """For this many ms."""
        self.clock += time / 1000
        if self.clock > self._deadline:
            self.settle()
            raise RunOverError("stuck" if self.started is None else "late")

    def device(self, devices: "dict[str, Any]", port: str) -> "Any":
        if port not in devices:
            raise OSError(_ENODEV)
        return devices[port]

    def pressed(self) -> str:
        """The button that is down, if any. The next is pressed once the program waits for it."""
        if self.clock - self._polled > _HESITATION_S or self.clock < self._let_go:
            self._waiting_since = self.clock
        self._polled = self.clock
        if self.clock - self._waiting_since > _HESITATION_S:
            for press in self._presses:
                self._pressed = press.split()[-1]
                self._let_go = self.clock + (_LONG_PRESS_S if " " in press else _PRESS_S)
                self.started, self._deadline = None, self.clock + _PATIENCE_S
                break
        return self._pressed if self.clock < self._let_go else ""

    def ahead(self, arm: complex, time: float) -> complex:
        place, heading = self.chassis.pose(time)
        return place + arm * unit_vector(heading)

    def drive(self, wheels: "list[Trajectory]", steered: bool) -> None:
        self._act()
        if self.mat.holding and not self.jaws.squeezing:
            raise RunOverError("dropped")
        self._command(wheels, steered)
        self.wheels[0].coasting = self.wheels[1].coasting = False

    def stop_wheels(self) -> None:
        """They stay where they are, so what the last move fell short is never made good."""
        self.settle()
        self._command([Trajectory(self.clock, wheel.angle()) for wheel in self.wheels], False)
        self.wheels[0].coasting = self.wheels[1].coasting = True

    def handle(self, op: str) -> None:
        """Grab or release. Before the first press, the jaws are only finding their zero."""
        if self._pressed:
            self._act()
            (self.mat.take if op == "grab" else self.mat.leave)(*self.chassis.pose(self.clock))
            self._note(op, self.conditions.robot["gripper"][op + "_s"])

    def beep(self, ms: int) -> None:
        self._act()
        self._note("beep", ms / 1000)

    def settle(self) -> None:
        """Log the present segment as far as it has got, and end the run if it met something."""
        segment = self.chassis.segment
        if segment.logged or self.clock == segment.began:
            return
        segment.logged = True
        left, right = segment.turned(self.clock)
        if not (left or right):
            return
        mm, angle = (left + right) / 2 * abs(segment.roll), segment.angle(left, right)
        share, tower = self.mat.contact(lambda at: segment.pose(at * left, at * right), mm, angle)
        last, done = self.log[-1] if self.log else None, min(share, 1)
        if not (last and last.op == segment.op and last.ended == segment.began):
            self.log.append(LoggedStep(self, segment.op, segment.began, segment.pose(0, 0)))
        logged = self.log[-1]
        logged.amount += done * (degrees(angle) if segment.op == "turn" else mm)
        logged.ended = min(
            self.clock,
            segment.end if share > 1 else segment.began + done * (segment.end - segment.began),
        )
        logged.after = segment.pose(done * left, done * right)
        if share <= 1:
            raise RunOverError("touch" if tower else "edge", tower)

    def _act(self) -> None:
        self.settle()
        if self.started is None:
            self.started, self._deadline = self.clock, self.clock + self.conditions.seconds

    def _command(self, wheels: "list[Trajectory]", steered: bool) -> None:
        self.chassis.command(self.clock, wheels, steered)
        for eye in self.line_sensors.values():
            eye.white_until = 0

    def _note(self, op: str, seconds: float) -> None:
        if self.log:
            self.log[-1].ended = min(self.log[-1].ended, self.clock)
        self.log.append(LoggedStep(self, op, self.clock, self.chassis.pose(self.clock)))
        self.log[-1].ended += seconds
