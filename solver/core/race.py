"""Racing several ways to one answer, with a winner that is the same on every machine.

Each entrant runs on a thread and counts its effort. The winner is the one that finishes on the
least effort, not the first by the clock: an entrant that finishes waits until each of the others
has spent as much. With fewer cores than entrants, those that have spent least take their turn.
"""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from solver.core.errors import InputError
from solver.core.stopping import Budget, Stop
from solver.core.terminal import Progress

R = TypeVar("R")

_POLL_SECONDS = 0.05  # waits are short, so that Ctrl-C and the deadline are noticed
_GRACE_SECONDS = 0.5  # for the losers to end, and to close any process that they started


@dataclass(frozen=True)
class Entrant(Generic[R]):
    """One way to the answer. If it raises `InputError`, it has declined, and the others go on."""

    run: Callable[["Lane"], R]
    """It spends its effort on the lane, and returns what it has if the lane is stopped."""
    delay: float = 0.0
    """It only starts once the others have spent this effort, which then counts against it."""
    weight: float = 1.0
    """Its effort counts so many times over. The favourite seldom has to wait for a heavier one."""
    cores: int = 1
    """The cores that the others leave to it."""


class Lane(Budget):
    """An entrant's `Stop`. Its `position` is the weighted effort by which the race is judged."""

    def __init__(self, race: "_Race[R]", entrant: Entrant[R]) -> None:
        super().__init__(race.stop)
        self._race, self.weight, self.cores = race, entrant.weight, entrant.cores
        self.position = entrant.delay
        self.started = self.ended = False
        self.share = 0.0

    def spend(self, effort: float) -> None:
        with self._race.changed:
            self.effort += effort
            self.position += effort * self.weight
            self._race.await_turn(self)

    def spare_cores(self) -> int:
        """The cores that this entrant may use just now."""
        others = (lane for lane in self._race.running() if lane is not self and lane.started)
        return max(1, self._race.cores - sum(lane.cores for lane in others))

    def progress(self, done: float, total: float) -> None:
        self.share = done / total


def race(
    entrants: Sequence[Entrant[R]],
    stop: Stop,
    cores: int,
    progress: Progress,
    *,
    inevitable: Callable[[R], bool],
    merit: Callable[[R], Any],
) -> R:
    """Return the winner's result. Ties go to the entrant that is listed first.

    A result is `inevitable` if any other entrant would give the same, so it wins with no wait. If
    time runs out, the result with the most `merit` is returned.
    """
    contest = _Race(entrants, stop, cores, inevitable)
    contest.run(progress)
    if contest.winner is not None:
        # Who has an inevitable result first is chance, so only the effort before that is counted.
        alone = min((each.delay for each in entrants[1:]), default=math.inf)
        stop.spend(min(contest.winner.position, alone))
        return contest.results[contest.winner]
    if not contest.results:
        raise contest.errors[0]
    return max(contest.results.values(), key=merit)


class _Race(Generic[R]):
    """The state that the lanes share. It is read and written while `changed` is held."""

    def __init__(
        self,
        entrants: Sequence[Entrant[R]],
        stop: Stop,
        cores: int,
        inevitable: Callable[[R], bool],
    ) -> None:
        self.stop, self.cores, self._inevitable = stop, cores, inevitable
        self.changed = threading.Condition()
        self._entrants = {Lane(self, entrant): entrant for entrant in entrants}
        self.results: dict[Lane, R] = {}
        self.errors: list[BaseException] = []
        self.winner: Lane | None = None

    def run(self, progress: Progress) -> None:
        """Start every lane, and wait for the winner, or for what each has when time runs out."""
        try:
            for lane in self._entrants:
                threading.Thread(target=self._run_lane, args=[lane], daemon=True).start()
            while self._is_undecided():
                if share := max(lane.share for lane in self._entrants):
                    progress(share, 1)
                with self.changed:
                    self.changed.wait_for(lambda: not self._is_undecided(), _POLL_SECONDS)
        finally:
            self._end()
        for error in self.errors:
            if not isinstance(error, InputError):
                raise error

    def running(self) -> list[Lane]:
        return [lane for lane in self._entrants if not lane.ended]

    def await_turn(self, lane: Lane) -> None:
        """Hold a lane while others are further behind, and stop it once it cannot win."""
        self._stop_the_beaten()
        while lane.overdue < 0:
            behind = sum(self._rank(other) < self._rank(lane) for other in self.running())
            if behind < (self.cores if lane.started else 1):
                lane.started = True
                return
            self.changed.wait(_POLL_SECONDS)

    def _is_undecided(self) -> bool:
        return any(self.winner is None or lane.overdue < 0 for lane in self.running())

    def _run_lane(self, lane: Lane) -> None:
        try:
            lane.spend(0)
            if lane.started or lane is next(iter(self._entrants)):  # even with no time, one answers
                self._finish(lane, self._entrants[lane].run(lane))
        except BaseException as error:
            self.errors.append(error)
            if not isinstance(error, InputError):
                self._stop_all()
        with self.changed:
            lane.ended = True
            self._stop_the_beaten()

    def _finish(self, lane: Lane, result: R) -> None:
        """Record a result. A lane that is still behind may yet take the win from it."""
        with self.changed:
            self.results[lane] = result
            if lane.overdue >= 0:  # it was cut short, by the clock or by a better one
                return
            if self._inevitable(result):
                self.winner = lane
                self._stop_all()
            elif self.winner is None or self._rank(lane) < self._rank(self.winner):
                self.winner = lane

    def _rank(self, lane: Lane) -> tuple[float, int]:
        return lane.position, list(self._entrants).index(lane)

    def _stop_the_beaten(self) -> None:
        for lane in self.running():
            if self.winner and self._rank(lane) > self._rank(self.winner):
                lane.now()
        self.changed.notify_all()

    def _stop_all(self) -> None:
        for lane in self._entrants:
            lane.now()

    def _end(self) -> None:
        with self.changed:
            self._stop_all()
            self.changed.notify_all()
            self.changed.wait_for(lambda: not self.running(), _GRACE_SECONDS)
