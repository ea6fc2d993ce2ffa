"""Plans whole rounds: a series of arrangements to build, with a beep after each."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from solver.core.terminal import Progress, no_progress
from solver.graph import INFINITE_COST, Router
from solver.robot.planner.diagnosis import Blocked, Diagnosis
from solver.robot.planner.lattice import TICKS_PER_SECOND, Lattice
from solver.robot.planner.partial_plans import PACES, Earns, PartialPlanner
from solver.robot.planner.step_builder import Draft, StepBuilder
from solver.robot.planner.trips import Trips
from solver.robot.profile import Profile
from solver.robot.steps import Pose, Step
from solver.robot.table import Table

# Measured on a modest processor, for each pose of a lattice.
_SECONDS_TO_SEARCH = 1e-8
_SECONDS_TO_SALVAGE = 2e-5  # one generation


@dataclass(frozen=True)
class Route:
    steps: tuple[Step, ...]
    seconds: float
    signalled: tuple[int, ...]
    """The arrangement at each beep."""
    optimal: bool
    """Every generation is built, and no plan in the model is quicker."""
    full_seconds: float
    """What every generation would take with no time limit; infinity if one is blocked."""
    bound: int | None = None
    """Where not every generation is built, the most that any plan in the model earns."""


class _Driver:
    """The searches on one lattice."""

    def __init__(self, lattice: Lattice) -> None:
        self.trips = Trips(lattice)
        self.router, self.drafter = Router(self.trips), StepBuilder(self.trips)
        self.salvage = PartialPlanner(self.trips, self.router, self.drafter)

    def cost(self, series: Sequence[int], start: Pose, progress: Progress = no_progress) -> int:
        return self.router.cost(series, self.trips.lattice.index(start), progress)

    def whole(self, series: Sequence[int], start: Pose) -> Draft | None:
        legs = self.router.route(series, self.trips.lattice.index(start))
        return None if legs is None else self.drafter.of_route(legs)


class Planner:
    """Plans for one robot on one table. It shares its work between rounds, so keep it."""

    def __init__(self, profile: Profile, table: Table, starts: Iterable[Pose] = ()) -> None:
        self._profile, self._table, self._starts = profile, table, list(starts)
        self._drivers = cache(self._make_drivers)

    def estimate_full(self, rounds: Iterable[Sequence[int]]) -> float:
        """Roughly how long these rounds take to plan."""
        listed = list(rounds)
        drivers = self._first_drivers
        poses = (each.router.searches(listed) * each.trips.lattice.size for each in drivers)
        return sum(poses) * _SECONDS_TO_SEARCH

    def estimate_partial(self, generations: int) -> float:
        """The same for `salvage`, on rounds with this many generations in all."""
        drivers = self._first_drivers
        return sum(each.trips.lattice.size for each in drivers) * generations * _SECONDS_TO_SALVAGE

    def can_build(self, series: Sequence[int], start: Pose) -> bool:
        return any(
            each.cost(series, start) < INFINITE_COST for each in self._drivers_for(series, start)
        )

    def seconds_from(self, series: Sequence[int], start: Pose) -> float:
        """The time of the quickest round, without any squaring stops; infinity if it is blocked."""
        ticks = min(each.cost(series, start) for each in self._drivers_for(series, start))
        beeps = (len(series) - 1) * self._profile.hub.beep_s
        return ticks / TICKS_PER_SECOND + beeps if ticks < INFINITE_COST else math.inf

    def full_round(
        self, series: Sequence[int], start: Pose, progress: Progress = no_progress
    ) -> Route | None:
        """From `series[0]`, build each later arrangement; all hold equally many towers."""
        self._first_drivers[-1].cost(series, start, progress)
        drivers = self._drivers_for(series, start)
        if not (drafts := [draft for each in drivers if (draft := each.whole(series, start))]):
            return None
        best = min(drafts, key=lambda draft: round(draft.seconds, 4))
        # Squaring stops are added to the quickest route; another might suit them better.
        squares = self._profile.sensors and not self._profile.tracks
        proven = not squares and all(each.router.tries_everything(series) for each in drivers)
        return Route(best.steps, best.seconds, best.shown, proven, best.seconds)

    def diagnose(self, series: Sequence[int], start: Pose, limit_s: float) -> Blocked | None:
        """What stops a round that cannot be built, unless its time runs out before that."""
        lengths = range(2, len(series) + 1)
        length = lengths[
            bisect_left(lengths, True, key=lambda at: not self.can_build(series[:at], start))
        ]
        drivers = self._drivers_for(series, start)
        if length > 2:
            costs = [each.cost(series[: length - 1], start) for each in drivers]
            if min(costs) / TICKS_PER_SECOND + (length - 2) * self._profile.hub.beep_s > limit_s:
                return None
        driver = next(
            each
            for each in reversed(drivers)
            if length == 2 or each.cost(series[: length - 1], start) < INFINITE_COST
        )
        return Diagnosis(
            driver.trips, driver.router, series[:length], driver.trips.lattice.index(start)
        ).blocked()

    def partial_round(
        self,
        series: Sequence[int],
        start: Pose,
        limit_s: float,
        earns: Earns,
        progress: Progress = no_progress,
    ) -> Route:
        """The most that is found to be earned, where the whole round overruns or is blocked."""
        salvages = {
            each.salvage: each.salvage.brief(
                series, each.trips.lattice.index(start), limit_s, earns
            )
            for each in self._drivers_for(series, start)
        }
        brief = next(iter(salvages.values()))
        bound, drafts = max(each.bound(own) for each, own in salvages.items()), []
        for draft in (one for each, own in salvages.items() for one in each.drafts(own, bound)):
            drafts.append(draft)
            progress(len(drafts), len(salvages) * len(PACES))
        best = max(drafts, key=lambda draft: (brief.earned(draft.shown), -draft.seconds))
        if best.shown == tuple(series[1:]):
            return Route(best.steps, best.seconds, best.shown, False, best.seconds)
        bound = max(bound, brief.earned(best.shown))
        full_seconds = whole.seconds if (whole := self.full_round(series, start)) else math.inf
        return Route(best.steps, best.seconds, best.shown, False, full_seconds, bound)

    @property
    def _first_drivers(self) -> list[_Driver]:
        """The safety zone has no lines, so a robot that steers by them shuns its tight lanes."""
        return self._drivers(tight=not self._profile.tracks)

    def _drivers_for(self, series: Sequence[int], start: Pose) -> list[_Driver]:
        if self._profile.tracks:
            roomy = self._first_drivers
            if any(each.cost(series, start) < INFINITE_COST for each in roomy):
                return roomy
        return self._drivers(tight=True)

    def _make_drivers(self, *, tight: bool) -> list[_Driver]:
        # Towers that are never turned can be passed more closely, so that may still be quicker.
        ways = (False, True) if self._profile.drive.diagonals else (False,)
        return [
            _Driver(
                Lattice(self._profile, self._table, tight=tight, turning=each, starts=self._starts)
            )
            for each in ways
        ]
