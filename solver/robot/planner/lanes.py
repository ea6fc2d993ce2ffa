"""Where the lanes that are square to the grid run.

Neither the walls nor the room place a lane: they only take lanes away. And around the grid, lanes
run as near as each manoeuvre allows, so a robot that needs more space is offered no better one.
"""

from collections.abc import Iterable
from itertools import product

import numpy as np

from solver.robot.planner.footprint import Footprint
from solver.robot.profile import Profile
from solver.robot.steps import Pose
from solver.robot.table import Table

UNITS_PER_MM = 10**7
"""Positions are whole numbers, so that mirror images and crossings meet exactly."""

_SAME_UNITS = 1000


class Lanes:
    """Lanes come in mirror pairs, and alike on both axes, to keep the table's symmetry."""

    def __init__(
        self,
        profile: Profile,
        table: Table,
        footprints: list[Footprint],
        *,
        tight: bool,
        starts: Iterable[Pose],
        through: Iterable[Pose],
    ) -> None:
        """`tight` adds those around the grid. Lanes `through` given poses have no mirror image."""
        self.half = round(table.pitch_mm / 2 * UNITS_PER_MM)
        """The main lanes are this far apart: through the cells' centres, and between them."""
        self.room = self.units(profile.table.room_mm)
        self.width, self.height = (2 * self.half * (each - 1) for each in (table.cols, table.rows))
        places = [mm for pose in starts for mm in (pose.x_mm, pose.y_mm)]
        if tight:
            places += [-mm for each in footprints for mm in _tightest(each, table)]
            places.append(-profile.gripper.reach_mm)
        self._own = set(map(self.units, places))
        self._turning_room = self.units(max(each.turning_room for each in footprints))
        self.xs, self.ys = self._across(self.width), self._across(self.height)
        for pose in through:
            _add(self.xs, self.units(pose.x_mm))
            _add(self.ys, self.units(pose.y_mm))

    def units(self, mm: float) -> int:
        """A length, which is put on a main lane if only rounding keeps it off."""
        exact = round(mm * UNITS_PER_MM)
        main = round(exact / self.half) * self.half
        return main if abs(main - exact) < _SAME_UNITS else exact

    def _across(self, span: int) -> set[int]:
        beyond = min(self.room, self._turning_room + 2 * self.half) // self.half * self.half
        lanes = {*range(-beyond, span + 1, self.half), *self._own}
        if self._turning_room > 2 * self.half:
            # Too long to turn on the cell next to a tower, so add lanes as near as it can turn.
            lanes |= {centre - self._turning_room for centre in range(0, span + 1, 2 * self.half)}
        inside = [lane for lane in lanes if -self.room <= lane <= span + self.room]
        return {each for lane in inside for each in (lane, span - lane)}


def _add(lanes: set[int], lane: int) -> None:
    if all(abs(lane - other) >= _SAME_UNITS for other in lanes):
        lanes.add(lane)


def _tightest(footprint: Footprint, table: Table) -> set[int]:
    """The least whole mm from a row of towers at which to pass it, and to make each turn."""
    offsets = [count * table.pitch_mm / 2 for count in range(-2, 3)]
    along, facing = np.array(list(product(offsets, (1, 1j, -1, -1j)))).T
    blocked, free = np.zeros(len(along), int), np.full(len(along), footprint.turning_room)
    while (free - blocked).max() > 1:
        middle = (blocked + free) // 2
        hits = footprint.turn_hits(90, (along + 1j * middle) * facing)
        blocked, free = np.where(hits, middle, blocked), np.where(hits, free, middle)
    distances, run = np.arange(1, footprint.turning_room + 1), 2.0 * footprint.turning_room
    passing = ~footprint.run_hits(np.full(len(distances), run), run / 2 + 1j * distances)
    return {*free[blocked > 0].tolist(), int(distances[passing][0])}
