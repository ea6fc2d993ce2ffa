"""The table as it really is: its lines, its towers, and what the robot runs into."""

from math import floor

from .conditions import Conditions, unit_vector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Path = Callable[[float], tuple[complex, float]]
    """The robot's place and heading, at each share of the way from 0 to 1."""

CAPTURE_MM = 20  # lengthwise, within which shutting jaws draw a tower to its seat
_JAW_MM = 3  # the thickness of each
_FINEST_MM = 0.5  # a graze shorter than this may pass unseen
_OVERLAP_MM = 0.01  # less than this is no touch


class PlacedTower:
    """A tower on the table."""

    def __init__(self, place: complex, angle: float) -> None:
        self.place, self.angle = place, angle


class Mat:
    def __init__(self, conditions: Conditions) -> None:
        table, body, gripper = (
            conditions.table,
            conditions.robot["body"],
            conditions.robot["gripper"],
        )
        self._conditions = conditions
        self._pitch: float = table["cell_mm"] + table["line_mm"]
        self._half_line: float = table["line_mm"] / 2
        self._lines = [
            [(line - 0.5) * self._pitch + conditions.error("line_mm") for line in range(count + 1)]
            for count in (table["cols"], table["rows"])
        ]
        self._middle: complex = complex(table["cols"] - 1, table["rows"] - 1) * self._pitch / 2
        edge = self._pitch / 2 + self._half_line + table["zone_mm"]
        self._half_mat: complex = self._middle + complex(edge, edge)

        self.towers = [
            PlacedTower(at + conditions.offset("tower_mm"), 0) for at in conditions.towers
        ]
        self.holding = False
        half = self._half_tower = float(table["tower_mm"] / 2)
        self._reach: float = gripper["reach_mm"]
        self._play: float = max(1, gripper["width_mm"] / 2 - half - _JAW_MM)
        # Each part's back, front and half width.
        self._body = -body["back_mm"], body["front_mm"], body["width_mm"] / 2
        self._jaws = body["front_mm"], gripper["tip_mm"], gripper["width_mm"] / 2
        self._load = self._reach - half, self._reach + half, half
        self._corners = [
            complex(end, side * part[2])
            for part in (self._body, self._jaws, self._load)
            for end in part[:2]
            for side in (-1, 1)
        ]
        self._radius = max(abs(corner) for corner in self._corners)

    def to_black(self, spot: complex) -> float:
        """At least how far the nearest line is; negative on one."""
        columns, rows = self._lines
        across = self._to_line(spot.real, columns, spot.imag, rows)
        return min(across, self._to_line(spot.imag, rows, spot.real, columns)) - self._half_line

    def _to_line(self, at: float, lines: "list[float]", along: float, ends: "list[float]") -> float:
        nearest = lines[max(0, min(len(lines) - 1, floor(at / self._pitch) + 1))]
        return max(abs(at - nearest), ends[0] - along, along - ends[-1])

    def take(self, place: complex, heading: float) -> None:
        """The jaws shut, on a tower if one is near enough to its seat."""
        for tower in self.towers:
            seen = (tower.place - place) * unit_vector(-heading)
            if abs(seen.real - self._reach) <= CAPTURE_MM and abs(seen.imag) <= self._play:
                self.towers = [each for each in self.towers if each is not tower]
                self.holding = True

    def leave(self, place: complex, heading: float) -> None:
        seat = place + self._reach * unit_vector(heading) + self._conditions.offset("release_mm")
        self.towers = self.towers.copy()  # the log keeps the old list
        self.towers.append(PlacedTower(seat, heading))
        self.holding = False

    def contact(self, path: "Path", mm: float, angle: float) -> "tuple[float, PlacedTower | None]":
        """How much of a move is made before it meets a tower, or else (None) the table's edge.

        A share above 1 means that it meets nothing. No part of the robot moves further than
        `sweep` in all, so a gap allows as long a stride.
        """
        sweep = abs(mm) + self._radius * abs(angle) + _FINEST_MM
        first, struck = 2.0, None
        middle = path(0.5)[0]
        near = self._radius + 1.5 * self._half_tower + abs(mm) / 2 + 10
        for tower in [each for each in self.towers if abs(each.place - middle) < near] + [None]:
            share = 0.0
            while share < first:
                place, heading = path(share)
                gap = self._gap(tower, place, heading) if tower else self._room(place, heading)
                if gap < -_OVERLAP_MM:
                    first, struck = share, tower
                elif gap > (1 - share) * sweep or share == 1:
                    break
                else:
                    share = min(1, share + max(gap, _FINEST_MM) / sweep)
        return first, struck

    def _gap(self, tower: PlacedTower, place: complex, heading: float) -> float:
        """No more than the true distance, and negative only where they overlap."""
        seen, turned = (
            (tower.place - place) * unit_vector(-heading),
            unit_vector(heading - tower.angle),
        )
        jaws = self._apart(self._jaws, seen, turned)
        if self.holding:
            jaws = min(jaws, self._apart(self._load, seen, turned))
        else:
            jaws = max(jaws, self._play - abs(seen.imag))  # it may stand between them
        return min(jaws, self._apart(self._body, seen, turned))

    def _apart(self, part: "tuple[float, float, float]", seen: complex, turned: complex) -> float:
        """The widest gap between two rectangles' shadows on the sides of either."""
        back, front, width = part
        length, half = (front - back) / 2, self._half_tower
        cos, sin = abs(turned.real), abs(turned.imag)
        ours = seen - (front + back) / 2
        its = ours * turned
        return max(
            abs(ours.real) - length - half * (cos + sin),
            abs(ours.imag) - width - half * (cos + sin),
            abs(its.real) - half - length * cos - width * sin,
            abs(its.imag) - half - length * sin - width * cos,
        )

    def _room(self, place: complex, heading: float) -> float:
        """From the robot to a wall or, without walls, from its axle to the mat's edge."""
        spots = [place - self._middle]
        if self._conditions.robot["table"]["walls"]:
            corners = self._corners if self.holding else self._corners[:-4]
            spots = [spots[0] + corner * unit_vector(heading) for corner in corners]
        half = self._half_mat
        return min(min(half.real - abs(at.real), half.imag - abs(at.imag)) for at in spots)
