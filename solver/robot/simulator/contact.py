"""The replayer's geometry: convex polygons at any position and angle.

It shares nothing with the planner's. A straight move is tested on the exact swept polygon. A
turn is tested by conservative advancement: no point moves further than its radius times the
angle, so a gap of g allows a further g / radius of turning unseen.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

Polygon = tuple[complex, ...]
"""Corners in order, as x + iy. With y down, multiplying by i turns clockwise."""

PRECISION_MM = 0.001
"""Contact is judged to within this."""


def rotation(degrees: float) -> complex:
    """Return the factor that turns a point clockwise by this angle."""
    return complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))


def rectangle(back: float, front: float, left: float, right: float) -> Polygon:
    return complex(back, left), complex(front, left), complex(front, right), complex(back, right)


def placed(polygon: Polygon, at: complex, degrees: float) -> Polygon:
    """Return a polygon that is turned about the origin, and then moved."""
    turn = rotation(degrees)
    return tuple(at + corner * turn for corner in polygon)


def radius(polygons: Iterable[Polygon]) -> float:
    """Return the distance from the origin to the farthest corner."""
    return max(abs(corner) for polygon in polygons for corner in polygon)


@lru_cache(maxsize=1 << 14)
def gap(parts: tuple[Polygon, ...], other: Polygon) -> float:
    """Return the distance from a polygon to the nearest of several, or 0 if they overlap."""
    return min(_distance(part, other) for part in parts)


def first_contact(
    gap_at: Callable[[float], float], degrees: float, reach: float, needed: float
) -> float | None:
    """Return the first angle of a turn at which a gap falls below `needed` mm, if there is one.

    `gap_at` gives the gap at an angle, and no part is more than `reach` mm from the pivot.
    """
    angle, end = 0.0, min(abs(degrees), 360)
    while True:
        spare = gap_at(math.copysign(angle, degrees)) - needed
        if spare < 0:
            return math.copysign(angle, degrees)
        if angle == end:
            return None
        angle = min(end, angle + math.degrees((spare + PRECISION_MM) / reach))


@lru_cache(maxsize=1 << 14)
def turn_contact(
    parts: tuple[Polygon, ...], other: Polygon, degrees: float, needed: float
) -> float | None:
    """Return the `first_contact` of parts that turn about the origin with a fixed polygon."""

    def gap_at(angle: float) -> float:
        seen = placed(other, 0, -angle)
        return min(_distance(part, seen) for part in parts)

    return first_contact(gap_at, degrees, radius(parts), needed)


def _distance(one: Polygon, other: Polygon) -> float:
    if not (_has_separating_side(one, other) or _has_separating_side(other, one)):
        return 0
    return min(
        _to_segment(corner, start, end)
        for corners, polygon in ((one, other), (other, one))
        for start, end in _sides(polygon)
        for corner in corners
    )


def _sides(polygon: Polygon) -> Iterable[tuple[complex, complex]]:
    return zip(polygon, polygon[1:] + polygon[:1], strict=True)


def _has_separating_side(polygon: Polygon, corners: Sequence[complex]) -> bool:
    """Return whether all these corners lie outside one side of a convex polygon."""
    return any(
        all(((corner - start) * (end - start).conjugate()).imag < 0 for corner in corners)
        for start, end in _sides(polygon)
    )


def _to_segment(point: complex, start: complex, end: complex) -> float:
    """Return the distance from a point to a line segment."""
    share = ((point - start) / (end - start)).real if end != start else 0
    return abs(point - start - min(1, max(0, share)) * (end - start))
