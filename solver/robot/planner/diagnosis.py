"""Why a generation cannot be built."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from solver.graph import INFINITE_COST, Router, occupancy, places
from solver.robot.planner.trips import Trips
from solver.robot.profile import Profile
from solver.robot.table import Table


@dataclass(frozen=True)
class Blocked:
    """No plan builds this generation, because of this cell."""

    generation: int
    cell: int
    reason: str
    proven: bool
    """Whether every order of the moves was tried."""


class Diagnosis:
    """Of a series whose last change is the first that cannot be made."""

    def __init__(self, trips: Trips, router: Router, series: Sequence[int], start: int) -> None:
        self._trips, self._router, self._series = trips, router, series
        self._before, self._after = series[-2:]
        self._stages = [stage for stage in router.reached(series, start) if stage]
        self._name = trips.lattice.table.name

    def blocked(self) -> Blocked:
        cell, reason = self._boxed_in(0) or self._shut_off() or self._dead_end()
        if not (proven := self._router.tries_everything(self._series)):
            reason += " (so many towers move that not every order was tried)"
        return Blocked(len(self._series) - 1, cell, reason, proven)

    def _shut_off(self) -> tuple[int, str] | None:
        """A cell that is out of reach even with only the towers that stay, so in any order."""
        staying, docks = self._before & self._after, self._trips.docks
        leaving, arriving = (list(places(each & ~staying)) for each in (self._before, self._after))
        entries = [state.stance for state in self._stages[0]]
        sources = [dock for cell in leaving for dock in docks[cell]]
        goals = [dock for cell in arriving for dock in docks[cell]]
        for cell in leaving:
            if not self._connects(staying | 1 << cell, docks[cell], entries + goals, loaded=False):
                return cell, f"the robot cannot reach the tower at {self._name(cell)}"
        for cell in arriving:
            if not self._connects(staying, docks[cell], sources, loaded=True):
                return cell, f"the robot cannot bring a tower to {self._name(cell)}"
        for cell in leaving:
            if not self._connects(staying, docks[cell], goals, loaded=True):
                return cell, f"the robot cannot carry away the tower at {self._name(cell)}"
        return None

    def _dead_end(self) -> tuple[int, str]:
        """Each cell can be served, but the moves get in each other's way. Say where they end."""
        made, state = len(self._stages) - 1, self._stages[-1][0]
        to_lift, to_fill = state.standing & ~self._after, self._after & ~state.standing
        if not to_fill:
            return self._askew()
        if made % 2 == 0 and (boxed := self._boxed_in(made)):
            return boxed
        cell = next(places(to_fill if made % 2 else to_lift))
        what = "bring a tower to" if made % 2 else "reach the tower at"
        when = " once it has made the other moves" if made > 1 else ""
        return cell, f"the robot cannot {what} {self._name(cell)}{when}"

    def _askew(self) -> tuple[int, str]:
        """The moves could be made, if a tower could be grabbed however it stands."""
        lifts = {state.stance for stage in self._stages[1::2] for state in stage}
        ways = {
            cell: {
                bool(self._trips.turned[at]) for at in lifts.intersection(self._trips.docks[cell])
            }
            for cell in places(self._before & ~self._after)
        }
        cell = min(ways, key=lambda cell: (len(ways[cell]), False in ways[cell]))
        return (
            cell,
            f"the robot cannot grab every tower face on, such as that at {self._name(cell)}",
        )

    def _boxed_in(self, trips: int) -> tuple[int, str] | None:
        """Whether every order ends after so many trips, with no way out."""
        states = self._stages[-1]
        outside = [
            *self._trips.starts,
            *range(self._trips.lattice.headings),
        ]  # and the first corner
        if trips != len(self._stages) - 1 or any(
            self._connects(standing, [stance], outside, loaded=False) for standing, stance in states
        ):
            return None
        cell = next(at for at, docks in enumerate(self._trips.docks) if states[0].stance in docks)
        changes = enumerate(pairwise([*self._series[:-1], states[0].standing]), 1)
        generation = max(number for number, (old, new) in changes if (new & ~old) >> cell & 1)
        where = f"{self._name(cell)} in generation {generation}"
        return cell, f"the robot is boxed in once it has set a tower on {where}"

    def _connects(
        self, standing: int, stances: Sequence[int], others: Sequence[int], *, loaded: bool
    ) -> bool:
        starts, ends = np.array(stances, np.int64), np.array(sorted(set(others)), np.int64)
        rows = occupancy([standing] * len(starts), len(self._trips.docks))
        asked = np.ones((len(starts), len(ends)), np.bool_)
        return bool(
            (self._trips.costs(rows, starts, ends, asked, loaded=loaded) < INFINITE_COST).any()
        )


def suggest_fixes(
    profile: Profile, table: Table, works: Callable[[Profile], bool]
) -> Iterator[str]:
    """Each is one key, changed as little as will do."""
    rooms = range(math.floor(profile.table.room_mm) + 1, math.floor(table.edge_mm) + 1)
    clearances = range(math.ceil(profile.body.clearance_mm) - 1, -1, -1)
    choices: list[tuple[str, str, Sequence[object]]] = [
        ("table", "room_mm", rooms),
        ("body", "clearance_mm", clearances),
        ("drive", "diagonals", [] if profile.drive.diagonals else [True]),
        ("table", "walls", [False] if profile.table.walls else []),
    ]
    for section, key, values in choices:

        def helps(value: object, section: str = section, key: str = key) -> bool:
            return works(profile.changed(**{section: {key: value}}))

        if values and helps(values[-1]):
            # Bisection ends on a value that it has seen to work, or else on the last.
            value = values[bisect_left(values, True, hi=len(values) - 1, key=helps)]
            yield f"{section}.{key} = {str(value).lower()}"
