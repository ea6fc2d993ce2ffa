"""Telling long work to stop: at a deadline, on demand, or when it has used up its effort.

Effort is work that is counted in a solver's own steps, and scaled so that one unit takes about a
second on one core. Unlike a clock, it reads the same on every machine, so answers may depend on it.
"""

import math
import time

from solver.core.errors import InputError, argument


class Stopped(Exception):
    """The work was cut short, so its answer is unknown."""


class Stop:
    """Shared by every worker of a job. It uses the wall clock, so it can cross to a cluster."""

    def __init__(self, timeout: float | None = None) -> None:
        if timeout is not None and not timeout > 0:
            raise InputError(
                f"{argument('timeout')} must be a positive number of seconds, not {timeout:g}"
            )
        self.deadline = math.inf if timeout is None else time.time() + timeout
        self.effort = 0.0
        """What has been spent so far. It is exact only while a single thread spends it."""

    @property
    def overdue(self) -> float:
        """The seconds since the deadline, which are negative before it."""
        return time.time() - self.deadline

    @property
    def effort_left(self) -> float:
        return math.inf

    def now(self) -> None:
        """Bring the deadline forward to this moment."""
        self.deadline = min(self.deadline, time.time())

    def reserve(self, seconds: float) -> None:
        """Stop this much sooner, to leave time for work that must follow."""
        self.deadline -= seconds

    def spend(self, effort: float) -> None:
        """Count work that has just been done. In a race, this may wait for the next turn."""
        self.effort += effort

    def check(self) -> None:
        """Raise `Stopped` if the work should not go on."""
        if self.overdue >= 0 or self.effort_left <= 0:
            raise Stopped


class Budget(Stop):
    """A part of a job, which stops when the job does, or once it has spent so much effort."""

    def __init__(self, job: Stop, effort: float = math.inf) -> None:
        super().__init__()
        self._job, self._allowed = job, effort

    @property
    def overdue(self) -> float:
        return max(super().overdue, self._job.overdue)

    @property
    def effort_left(self) -> float:
        return min(self._allowed - self.effort, self._job.effort_left)

    def reserve(self, seconds: float) -> None:
        self._job.reserve(seconds)

    def spend(self, effort: float) -> None:
        super().spend(effort)
        self._job.spend(effort)
