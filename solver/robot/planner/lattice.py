"""The poses at which a planned robot may stop, and the hops between them.

The robot drives along lanes and turns where they cross. It also stops at docks, one reach from a
cell's centre. From each pose four fans of moves spread out: forward, back, right and left. A fan
is a chain of hops, each of which is allowed when the cells that it sweeps hold no tower.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from solver.graph import Flags, Numbers, Symmetry
from solver.robot.planner.footprint import Footprint, spin
from solver.robot.planner.lanes import UNITS_PER_MM, Lanes
from solver.robot.profile import Profile
from solver.robot.steps import Pose, Step, tidy
from solver.robot.table import Table

TICKS_PER_SECOND = 1_000_000
"""Searches count whole ticks, so that equal times are exactly equal."""

FORWARD, BACK, RIGHT, LEFT = range(4)

_Point = tuple[int, ...]

_COMPASS: list[_Point] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]


class Move(NamedTuple):
    to: int
    ticks: int
    sweep: int
    step: Step


class Sweeps(NamedTuple):
    """What the hops sweep. A last column, after the cells, bars a hop on any table."""

    cells: Flags
    """A row for each different sweep."""
    of_hops: Numbers
    """The row of each pose's hop in each fan."""


class Lattice:
    """Numbered poses for one robot on one table: every heading, at each point in turn."""

    def __init__(
        self,
        profile: Profile,
        table: Table,
        *,
        tight: bool = True,
        turning: bool = False,
        starts: Iterable[Pose] = (),
        through: Iterable[Pose] = (),
    ) -> None:
        """`turning` offers the diagonal docks, which turn towers. For the rest, see `Lanes`."""
        self._turning = turning
        self.profile, self.table = profile, table
        self._compass = _COMPASS if profile.drive.diagonals else _COMPASS[::2]
        self.headings = len(self._compass)
        self._degrees = 360 // self.headings
        footprints = [self._footprint(loaded=each, discs=turning) for each in (False, True)]
        starts = [profile.start.pose, *starts]
        self._lanes = lanes = Lanes(
            profile, table, footprints, tight=tight, starts=starts, through=through
        )
        self._centres: list[_Point] = [
            (2 * lanes.half * col, 2 * lanes.half * row)
            for row, col in product(range(table.rows), range(table.cols))
        ]
        docks = [dict(self._docks_of(centre)) for centre in self._centres]
        crossings: set[_Point] = set(product(lanes.xs, lanes.ys))
        self._points = sorted(crossings.union(*(each.values() for each in docks)))
        self._index = {point: index for index, point in enumerate(self._points)}
        self._at = np.array([complex(*point) for point in self._points]) / UNITS_PER_MM
        self.size = len(self._points) * self.headings

        self.starts = list(map(self.index, starts))
        self.start = self.starts[0]
        self.docks = [[self._pose(at, heading) for heading, at in each.items()] for each in docks]
        """For each cell, the poses that have its centre in the gripper."""
        self.diagonal = np.arange(self.size) * self._degrees % 90 != 0
        self.turned = self.diagonal & turning
        """The poses in which a tower is set down turned."""
        self.links = np.full((self.size, 4), -1)
        """The pose after each pose's hop in each fan, or -1."""
        self.first_ticks = np.zeros((self.size, 4), np.int64)
        """Where each fan's times begin in `fan_ticks`. They end with a 0."""
        self.fan_ticks = self._link(docks)
        self.sweeps = {loaded: self._sweeps(loaded=loaded) for loaded in (False, True)}

    @property
    def xs(self) -> list[float]:
        """Where the lanes that run down the table lie, in mm."""
        return [tidy(x / UNITS_PER_MM) for x in sorted(self._lanes.xs)]

    @property
    def ys(self) -> list[float]:
        """Where the lanes that run across the table lie, in mm."""
        return [tidy(y / UNITS_PER_MM) for y in sorted(self._lanes.ys)]

    def __contains__(self, pose: Pose) -> bool:
        point = self._lanes.units(pose.x_mm), self._lanes.units(pose.y_mm)
        return point in self._index and pose.heading_deg % self._degrees == 0

    def ticks(self, step: Step) -> int:
        return round(self.profile.seconds(step) * TICKS_PER_SECOND)

    def pose(self, index: int) -> Pose:
        point, heading = divmod(index, self.headings)
        x, y = self._points[point]
        return Pose(tidy(x / UNITS_PER_MM), tidy(y / UNITS_PER_MM), heading * self._degrees)

    def index(self, pose: Pose) -> int:
        point = self._lanes.units(pose.x_mm), self._lanes.units(pose.y_mm)
        return self._pose(point, int(pose.heading_deg) % 360 // self._degrees)

    def step(self, origin: int, fan: int, goal: int) -> Step:
        if fan in (RIGHT, LEFT):
            way = 1 if fan == RIGHT else -1
            return Step("turn", deg=way * (way * (goal - origin) % self.headings) * self._degrees)
        ends = (self._points[each // self.headings] for each in (origin, goal))
        mm = tidy(math.dist(*ends) / UNITS_PER_MM)
        return Step("straight", mm=mm if fan == FORWARD else -mm)

    def moves(self, origin: int, *, loaded: bool) -> Iterator[Move]:
        """Every move from a pose, with the cells that it sweeps as a bit set."""
        cells, of_hops = self.sweeps[loaded]
        for fan in range(4):
            pose, sweep, at = origin, 0, self.first_ticks[origin, fan]
            while self.fan_ticks[at] and not (swept := cells[of_hops[pose, fan]])[-1]:
                sweep |= int.from_bytes(np.packbits(swept, bitorder="little").tobytes(), "little")
                pose = int(self.links[pose, fan])
                yield Move(pose, int(self.fan_ticks[at]), sweep, self.step(origin, fan, pose))
                at += 1

    def _footprint(self, *, loaded: bool, discs: bool) -> Footprint:
        return Footprint(self.profile, self.table.tower_mm, loaded=loaded, discs=discs)

    def _pose(self, point: _Point, heading: int) -> int:
        return self._index[point] * self.headings + heading

    def _docks_of(self, centre: _Point) -> Iterator[tuple[int, _Point]]:
        lanes = self._lanes
        for heading, (dx, dy) in enumerate(self._compass):
            reach = lanes.units(self.profile.gripper.reach_mm / math.hypot(dx, dy))
            x, y = centre[0] - reach * dx, centre[1] - reach * dy
            in_room = max(-x, -y, x - lanes.width, y - lanes.height) <= lanes.room
            if in_room and (self._turning or not dx * dy):
                yield heading, (x, y)

    def symmetries(self) -> dict[Symmetry, bool]:
        """The table's symmetries, and whether each swaps left and right."""
        width, height = self._lanes.width, self._lanes.height
        cells = {centre: cell for cell, centre in enumerate(self._centres)}
        found = {}
        for swap, x_way, y_way in product((1, -1) if width == height else (1,), (1, -1), (1, -1)):
            left, top = (width if x_way < 0 else 0), (height if y_way < 0 else 0)
            points, centres = (
                [(left + x_way * x, top + y_way * y)[::swap] for x, y in some]
                for some in (self._points, self._centres)
            )
            compass = [(x_way * dx, y_way * dy)[::swap] for dx, dy in self._compass]
            poses = np.add.outer(
                [self._pose(point, 0) for point in points], list(map(self._compass.index, compass))
            )
            image = Symmetry(tuple(cells[at] for at in centres), tuple(poses.ravel().tolist()))
            found[image] = swap * x_way * y_way < 0
        return found

    def _link(self, docks: list[dict[int, _Point]]) -> Numbers:
        """Chain the hops, and time every move. Lanes whose stops are spaced alike share times."""
        turns = (Step("turn", deg=count * self._degrees) for count in range(1, self.headings))
        times = [0, *map(self.ticks, turns), 0]
        poses = np.arange(self.size).reshape(-1, self.headings)
        self.links[:, RIGHT], self.links[:, LEFT] = (
            np.roll(poses, by, 1).ravel() for by in (-1, 1)
        )
        self.first_ticks[:, RIGHT:] = 1
        straight = cache(lambda mm: max(1, self.ticks(Step("straight", mm=mm))))

        @cache
        def firsts(offsets: tuple[float, ...]) -> list[int]:
            starts = []
            for index, near in enumerate(offsets, 1):
                starts.append(len(times))
                times.extend([*(straight(round(far - near, 6)) for far in offsets[index:]), 0])
            return starts

        for heading, stops in self._stops_along_lanes(docks):
            offsets = tuple(math.dist(stops[0], at) / UNITS_PER_MM for at in stops)
            opposite = (heading + self.headings // 2) % self.headings
            for fan, facing in ((FORWARD, heading), (BACK, opposite)):
                chain = [self._pose(at, facing) for at in stops]
                self.links[chain[:-1], fan] = chain[1:]
                self.first_ticks[chain, fan] = firsts(offsets)
        return np.array(times, np.int64)

    def _stops_along_lanes(
        self, docks: list[dict[int, _Point]]
    ) -> Iterator[tuple[int, list[_Point]]]:
        """For each lane and heading, the points in the order that driving forward meets them."""
        half, xs, ys = self._lanes.half, self._lanes.xs, self._lanes.ys
        main = {(x, y) for x, y in product(xs, ys) if x % half == y % half == 0}
        for heading, (dx, dy) in enumerate(self._compass):
            ways = heading, (heading + self.headings // 2) % self.headings
            stops = main if dx and dy else set(product(xs, ys))
            lanes = defaultdict(list)
            for x, y in stops | {each[way] for each in docks for way in ways if way in each}:
                lanes[x * dy - y * dx].append((x, y))
            for points in lanes.values():
                yield heading, sorted(points, reverse=(dx, dy) < (0, 0))

    def _sweeps(self, *, loaded: bool) -> Sweeps:
        footprint, discs = (
            self._footprint(loaded=loaded, discs=each) for each in (self._turning, True)
        )
        at, ahead = self._at.repeat(self.headings), self.links[:, FORWARD]
        unturn = np.tile([spin(-each) for each in range(0, 360, self._degrees)], len(self._at))
        centres = np.array([complex(*centre) for centre in self._centres]) / UNITS_PER_MM
        towers = (centres - at[:, None]) * unturn[:, None]
        lengths = np.where(ahead < 0, 0, abs(at[ahead] - at))
        runs, turns = np.zeros((2, self.size, len(centres) + 1), np.bool_)
        near = abs(towers) < discs.turning_room + lengths[:, None]
        pose, cell = np.nonzero(near)
        seen, slanting = towers[near], self.diagonal[pose]
        runs[pose, cell] = np.where(
            slanting, discs.run_hits(lengths[pose], seen), footprint.run_hits(lengths[pose], seen)
        )
        # A turn from a diagonal is the mirror image of one that starts where it ends.
        seen = np.where(slanting, (seen / spin(self._degrees)).conj(), seen)
        distinct, which = np.unique(seen.round(6), return_inverse=True)
        turns[pose, cell] = footprint.turn_hits(self._degrees, distinct)[which]
        inside = self._clears_walls(footprint, 0)
        runs[:, -1] = (ahead < 0) | ~inside | ~inside[ahead]
        turns[:, -1] = ~self._clears_walls(footprint, self._degrees)
        backs = runs[self.links[:, BACK]]
        backs[:, -1] |= self.links[:, BACK] < 0
        hops = np.stack([runs, backs, turns, turns[self.links[:, LEFT]]], axis=1)
        hops = hops.reshape(4 * self.size, -1)
        packed = np.packbits(hops, axis=1)
        _, first, rows = np.unique(packed.view(f"S{packed.shape[1]}"), True, True)
        return Sweeps(hops[first], rows.reshape(-1, 4))

    def _clears_walls(self, footprint: Footprint, degrees: float) -> Flags:
        """For each pose, whether a clockwise turn from it does."""
        if not self.profile.table.walls:
            return np.ones(self.size, np.bool_)
        left, top, right, bottom = self.table.around(self.table.edge_mm - footprint.clearance)
        extents = [footprint.extent(each, degrees) for each in range(0, 360, self._degrees)]
        low, high = (np.add.outer(self._at, each).ravel() for each in zip(*extents, strict=True))
        clear = (left <= low.real) & (top <= low.imag) & (high.real <= right)
        return np.asarray(clear & (high.imag <= bottom))
