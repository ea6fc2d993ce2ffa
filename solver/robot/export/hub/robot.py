"""The robot"""

from collections.abc import Callable

from .driving import arrived, zero_heading
from .hardware import (
    GREEN,
    ORANGE,
    RED,
    START,
    gyro_angle,
    next_button,
    now,
    open_jaws,
    rest_jaws,
    set_light,
    show_text,
    shut_jaws,
    stop_wheels,
    wait,
    wheel_angles,
    zero_jaws,
)
from .settings import GRIPPER_ON_TOWER, GRIPPER_OPEN, GRIPPER_SPEED, SPEED, TICK, TURN_RATE
from .switches import CALIBRATES, HAS_GYRO, HUB, HUB_STEERS
from .units import MM_PER_DEGREE, TURN_PER_DEGREE

if HUB == "pybricks":
    from .pybricks_hub import drive, gripper, hub, left_motor, let_centre_stop


def give_up(word: str, reason: str) -> None:
    """Stop, show the word, print the reason, and end the program."""
    stop_wheels()
    rest_jaws()
    set_light(RED)
    print(reason)
    show_text(word)
    if HUB == "ev3":
        wait(10000)  # the screen is wiped when the program ends
    raise SystemExit


def odometer() -> float:
    """Return the mm that the wheels have rolled forward, from an arbitrary zero."""
    return sum(wheel_angles()) / 2 * MM_PER_DEGREE


def turns_so_far() -> tuple[float, float]:
    """Return the degrees turned by the wheels' count and by the gyro's."""
    left, right = wheel_angles()
    return (left - right) / 2 * TURN_PER_DEGREE, gyro_angle()


def check_turning(before: tuple[float, float]) -> None:
    """Give up if the wheels and the gyro disagree, since the robot might spin for ever."""
    after = turns_so_far()
    by_wheels, by_gyro = after[0] - before[0], after[1] - before[1]
    if abs(by_gyro - by_wheels) > 20 + abs(by_wheels) / 2:
        give_up(
            "WRONG WAY",
            "The robot turns the wrong way for its gyro. Check the ports and directions in [drive],"
            + (" and hub.top_side." if HUB == "pybricks" else " and which way up the gyro is."),
        )


def move(
    start: Callable[[float], None], amount: float, on_tick: Callable[[], None] | None = None
) -> None:
    """Start a straight or a turn, and see it to its end."""
    if HAS_GYRO:
        before, ticks = turns_so_far(), 0
    start(amount)
    while not arrived():
        wait(TICK)
        if on_tick:
            on_tick()
        if HAS_GYRO:
            ticks += 1
            if ticks % 20 == 0:
                check_turning(before)
    if HAS_GYRO:
        check_turning(before)


def grip() -> bool:
    """Shut the jaws, and return whether they hold a tower."""
    angle = shut_jaws()
    if angle > GRIPPER_OPEN - min(5, (GRIPPER_OPEN - GRIPPER_ON_TOWER) / 2):
        give_up("JAWS", "The jaws did not shut. Free them, or raise gripper.duty_limit_percent.")
    return angle >= GRIPPER_ON_TOWER / 2


def check_motors() -> None:
    needed = max(SPEED / MM_PER_DEGREE, TURN_RATE / TURN_PER_DEGREE)
    if needed > left_motor.control.limits()[0] + 1 or gripper.control.limits()[0] < GRIPPER_SPEED:
        give_up("SPEED", "A motor is too slow for the speeds. Lower drive.motor_limit_deg_s.")


def wait_for_gyro() -> None:
    """The gyro calibrates only while the hub is still and every motor coasts."""
    while not hub.imu.ready():
        if now() > 30000:
            give_up("GYRO", "The gyro did not settle. Stand the robot still, and start again.")
        wait(TICK)


def get_ready() -> None:
    """Check the motors and the gyro, and find the jaws' zero. The light then turns green."""
    set_light(ORANGE)
    if HUB == "pybricks":
        check_motors()
        if HAS_GYRO:
            wait_for_gyro()
    shut_jaws()  # they are empty, so this is their zero
    zero_jaws()
    open_jaws()
    rest_jaws()
    set_light(GREEN)


def begin() -> None:
    """Take the way that the robot now faces as heading zero."""
    if HUB == "pybricks" and not CALIBRATES:
        let_centre_stop()
    wait(200)  # for the robot to stop rocking from the press
    if HUB_STEERS:
        drive.use_gyro(True)
    zero_heading()


def wait_for_start() -> None:
    while next_button() != START:
        pass
    begin()
