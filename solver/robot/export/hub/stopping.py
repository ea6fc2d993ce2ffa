"""How moves end

A hub calls a move done while the robot is still some way off its goal. The next move counts from
that goal and makes the error good, so it matters only where the jaws work next.
"""

from .hardware import wait
from .robot import odometer

CREEP = 8  # mm from its goal, within which the robot may be trusted to creep there
CREEP_TIME = 50  # ms in which a robot that creeps gets half a mm nearer


def clamp(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


class RunningMean:
    """The mean of the samples so far, each cut down to a limit so that no accident skews it."""

    def __init__(self, limit: float) -> None:
        self.mean, self.count, self.limit = 0.0, 0, limit

    def add(self, sample: float) -> None:
        self.count += 1
        self.mean += (clamp(sample, self.limit) - self.mean) / self.count


# The robot learns these as it goes, since they depend on its weight and its friction.
overshoot = RunningMean(12)  # mm that a straight runs on, before it creeps back
turn_shortfall = RunningMean(8)  # degrees by which a turn ends short


def resting_odometer(goal: float) -> float:
    """Return where a straight that is done will come to rest: at its goal, unless it is stuck."""
    error = abs(odometer() - goal)
    while error > CREEP:
        wait(CREEP_TIME)
        before, error = error, abs(odometer() - goal)
        if error > before - 0.5:
            return odometer()
    return goal
