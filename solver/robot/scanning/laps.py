"""The laps that a robot could drive round the grid, at one distance from it.

The robot keeps its scanner towards the grid. So it goes round forwards in one direction, and in
reverse in the other. It drives on the planner's *lanes*: lines parallel to the grid, at whose
crossings it may turn.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from solver.robot.planner.dijkstra import Dijkstra
from solver.robot.planner.lattice import Lattice
from solver.robot.profile import Profile
from solver.robot.scanning.scan import WINDOW_PITCHES, Lap, LapStop, Look
from solver.robot.sections import Scanner
from solver.robot.steps import Pose, Step, tidy
from solver.robot.table import Table

_FORWARDS, _BACKWARDS = 1, -1
_FIRST_LOOKS_TRIED = 3  # in each direction; a later one is reached by passing these unread
_REACTION_S = 0.08  # for a hub to weigh a look against every candidate


class Viewpoint(NamedTuple):
    """The pose in which the scanner looks straight along a row or a column, at these cells."""

    pose: Pose
    cells: tuple[int, ...]


def viewpoints(scanner: Scanner, table: Table, lane_mm: float, depth: int) -> list[Viewpoint]:
    """List the viewpoints in the order in which driving forwards meets them.

    The axle is `lane_mm` from the centres of the outer cells, and the scanner sees `depth` cells.
    """
    rows = [table.cells[first : first + table.cols] for first in table.cells[:: table.cols]]
    cols = [table.cells[first :: table.cols] for first in range(table.cols)]
    # Anticlockwise from the top left: the scanner's heading, and the lines of cells that it faces.
    sides = {
        0: rows,
        270: [col[::-1] for col in cols],
        180: [row[::-1] for row in reversed(rows)],
        90: cols[::-1],
    }
    to_the_right = 1 if scanner.looks == "right" else -1
    found = []
    for inwards, lines in sides.items():
        heading = (inwards - 90 * to_the_right) % 360
        for line in lines:
            at_the_cell = Pose(*table.centre(line[0]), heading)
            axle = at_the_cell.ahead(-scanner.ahead_mm, -to_the_right * lane_mm)
            found.append(Viewpoint(Pose(*axle, heading), tuple(line[:depth])))
    return found[::-to_the_right]


class LapBuilder:
    """Joins viewpoints into laps that keep clear of a tower on every one of the `avoided` cells."""

    def __init__(
        self,
        profile: Profile,
        table: Table,
        views: Sequence[Viewpoint],
        lane_mm: float,
        avoided: int,
    ) -> None:
        # Two slanting turns at a corner save no time, and lose the heading more than one does.
        profile = profile.changed(drive={"diagonals": False})
        corner = Pose(-lane_mm, -lane_mm, 0)
        self._lattice = Lattice(profile, table, tight=profile.table.walls, starts=[corner])
        self._search = Dijkstra(self._lattice, loaded=False)
        self._profile, self._views, self._avoided = profile, views, avoided
        self._window_mm = WINDOW_PITCHES * table.pitch_mm

    def laps(self) -> Iterator[Lap]:
        """Yield the laps, in both directions, that begin with a look near the start spot."""
        for direction in (_FORWARDS, _BACKWARDS):
            views = list(self._views[::direction])
            seconds = {}  # from the start spot to each viewpoint that can be reached
            for index, view in enumerate(views):
                entry = self._entry(view, direction)
                if (way := self._way(self._profile.start.pose, entry)) is not None:
                    to_the_look = Step("straight", mm=_distance_ahead(entry, view.pose))
                    seconds[index] = sum(map(self._profile.seconds, (*way, to_the_look)))
            for first in sorted(seconds, key=seconds.__getitem__)[:_FIRST_LOOKS_TRIED]:
                if (lap := self._lap(views[first:] + views[:first], direction)).looks:
                    yield lap

    def _lap(self, views: Sequence[Viewpoint], direction: int) -> Lap:
        """Drive past these viewpoints in turn. A side that cannot be driven is left out."""
        steps: list[Step] = []
        looks: list[Look] = []
        pose = self._profile.start.pose
        for _, group in groupby(views, key=lambda view: view.pose.heading_deg):
            side = list(group)
            entry = self._entry(side[0], direction)
            end = self._crossing(side[-1].pose, direction, self._window_mm)
            # `run` passes the side's viewpoints, and must be a single straight.
            approach, run = self._way(pose, entry), self._way(entry, end)
            if approach is None or run is None or len(run) != 1:
                continue
            for step in (*approach, *run):
                _append(steps, step)
            for view in side:
                mm = tidy(steps[-1].mm - _distance_ahead(view.pose, end))
                looks.append(Look(len(steps) - 1, mm, view.cells))
            pose = end
        return Lap(tuple(steps), tuple(looks))

    def _entry(self, view: Viewpoint, direction: int) -> Pose:
        """Return the pose from which a straight must begin, to take this look.

        The readings before the middle of a row only tell its towers from those of the row before,
        so the first row of a side needs none.
        """
        before = self._views[(self._views.index(view) - direction) % len(self._views)]
        is_first = before.pose.heading_deg != view.pose.heading_deg
        return self._crossing(view.pose, -direction, 0 if is_first else self._window_mm)

    def _crossing(self, pose: Pose, direction: int, least_mm: float) -> Pose:
        """Return the first crossing of lanes at least so far ahead or behind, or else the last."""
        if pose.heading_deg % 180:
            crossings = [pose._replace(y_mm=y) for y in self._lattice.ys]
        else:
            crossings = [pose._replace(x_mm=x) for x in self._lattice.xs]
        crossings.sort(key=lambda each: direction * _distance_ahead(pose, each))
        beyond = (each for each in crossings if direction * _distance_ahead(pose, each) >= least_mm)
        return next(beyond, crossings[-1])

    def _way(self, origin: Pose, goal: Pose) -> tuple[Step, ...] | None:
        """Return the quickest steps between two poses, or None if there is no way."""
        return self._search.way(origin, goal, self._avoided)


def stops_along(lap: Lap, profile: Profile, table: Table) -> dict[LapStop, Pose]:
    """Return the places where the robot may leave a lap, in their order, each with its pose.

    They are at the end of each straight that has looks, and on every main lane that it crosses.
    A look counts at a stop if the robot can finish it, weigh it, and still brake in time.
    """
    speed, acceleration = profile.drive.speed_mm_s, profile.drive.acceleration_mm_s2
    lead_mm = WINDOW_PITCHES * table.pitch_mm + speed * _REACTION_S + speed**2 / (2 * acceleration)
    origins = list(accumulate(lap.steps, Pose.after, initial=profile.start.pose))
    stops = {}
    for index in dict.fromkeys(look.step for look in lap.looks):
        origin, whole = origins[index], lap.steps[index].mm
        for mm in (*_main_lanes_crossed(origin, whole, table), whole):
            # The last look that counts here, as its step and mm. At a straight's end, all do.
            reached = (index, math.inf if mm == whole else abs(mm) - lead_mm)
            if looks := sum((look.step, abs(look.mm)) <= reached for look in lap.looks):
                stops[LapStop(index, mm, looks)] = origin.after(Step("straight", mm=mm))
    return stops


def _main_lanes_crossed(origin: Pose, mm: float, table: Table) -> list[float]:
    """Return how far along a straight each main lane lies. Those are half a pitch apart."""
    spacing, direction = table.pitch_mm / 2, math.copysign(1, mm)
    to_cell_zero = direction * _distance_ahead(origin, Pose(0, 0, 0))
    first = tidy(to_cell_zero % spacing) or spacing
    count = math.ceil(tidy((abs(mm) - first) / spacing))
    return [tidy(direction * (first + number * spacing)) for number in range(count)]


def _distance_ahead(pose: Pose, other: Pose) -> float:
    """Return the mm that `other` lies ahead of `pose`, along its heading."""
    angle = math.radians(pose.heading_deg)
    dx, dy = other.x_mm - pose.x_mm, other.y_mm - pose.y_mm
    return tidy(dx * math.cos(angle) + dy * math.sin(angle))


def _append(steps: list[Step], step: Step) -> None:
    """Add a step. A straight that carries on from the last one lengthens it instead."""
    if steps and steps[-1].mm * step.mm > 0:
        steps[-1] = Step("straight", mm=tidy(steps[-1].mm + step.mm))
    else:
        steps.append(step)
