"""Looking along a row

The distance sensor hears the nearest thing in a cone, which may be wide enough to take in a tower
of the next row. So the robot reads it all the way past a row, and judges the readings together.
Evidence is in log odds: each unit makes one answer about three times as likely as the other.
"""

from .hardware import distance
from .robot import odometer
from .settings import COLS, PITCH, SCANNER_AHEAD, SCANNER_OUT, SCANNER_SIDE, TOWER_WIDTH
from .steps import position
from .switches import TRACKS
from .units import cos, sin

if TRACKS:
    from .kalman import X, Y, estimate

WINDOW = 61.6  # mm before and after the middle of a row, in which the sensor is read
CLEAR = 8  # the most evidence that one look gives, since any look may be deceived
LEAST_READINGS = 4  # with fewer, a look gives no evidence
STRAY = 0.25 * PITCH  # how far an echo may be from where its tower is expected

# Standard deviations, in mm.
RANGE_DEVIATION = 15  # of a far echo's range, mostly because the robot has drifted
SHAPE_DEVIATION = 4  # of the difference between two ranges in one look, which drift leaves alone
ECHO_DEVIATION = 5  # of a tower's place as one look measures it
OFFSET_DEVIATION = 7  # of the sensor's own offset, which is the same in every look

if TRACKS:
    SCANNER_OFFSET = estimate.add_state(OFFSET_DEVIATION)


def median(values: list[float]) -> float:
    return sorted(values)[len(values) // 2]


def capped(evidence: float) -> int:
    return round(max(-CLEAR, min(CLEAR, evidence)))


def evidence_for_zero(value: float, other: float, deviation: float) -> float:
    """Return the log odds that a normal value has a mean of 0, and not of `other`."""
    return other * (other / 2 - value) / deviation**2


class Look:
    """The readings along one row or column, whose nearest cell is given."""

    def __init__(self, cell: int) -> None:
        self.x, self.y = cell % COLS * PITCH, cell // COLS * PITCH
        self.readings = 0
        # The echoes before, at and after the row's middle, in mm beyond a tower on the near cell.
        self.echoes: tuple[list[float], list[float], list[float]] = [], [], []
        self.near_range = 0.0  # mm at which such a tower is expected

    def read(self, direction: int) -> bool:
        """Read the sensor if it is near the row. Return False once it is past."""
        x, y, angle = position()
        dx, dy = self.x - x, self.y - y
        to_go = direction * (dx * cos(angle) + dy * sin(angle) - SCANNER_AHEAD)
        if abs(to_go) < WINDOW:
            aside = SCANNER_SIDE * (dy * cos(angle) - dx * sin(angle))
            self.near_range = aside - SCANNER_OUT - TOWER_WIDTH / 2
            if TRACKS:
                self.near_range += estimate.state[SCANNER_OFFSET]
            self.readings += 1
            echo = distance()
            if echo is not None:
                part = 0 if to_go > WINDOW / 2 else 2 if to_go < -WINDOW / 2 else 1
                self.echoes[part].append(echo - self.near_range)
        return to_go > -WINDOW

    def errors(self, depth: float, beyond: float) -> list[list[float]]:
        """Return, for each part of the look, by how much the echoes near a depth exceed it."""
        return [[mm - depth for mm in part if -STRAY < mm - depth < beyond] for part in self.echoes]

    def evidence_of_presence(self, echoes: int) -> int:
        """Even the narrowest cone hears a tower for its whole width, but for some lost echoes."""
        widths = echoes / self.readings * 2 * WINDOW / min(TOWER_WIDTH, WINDOW)
        return capped(CLEAR * (widths / 0.4 - 1))

    def evidence_of_far_tower(self) -> tuple[int, float]:
        """Return the evidence for a tower on the second cell, and the error of its range.

        A tower on the second cell of the next row is only a little further away. But its range
        falls towards one end of the look, where that of a tower in this row stays level.
        """
        before, middle, after = self.errors(PITCH, 2 * STRAY)
        if not middle:
            hidden = sum(mm < PITCH - STRAY for mm in self.echoes[1]) > self.readings / 4
            return 0 if hidden else -CLEAR, 0
        error = median(middle)
        fall = error - min([error] + [median(end) for end in (before, after) if end])

        far, gap = self.near_range + PITCH, PITCH - TOWER_WIDTH / 2
        next_row = [(far**2 + (gap - mm) ** 2) ** 0.5 - far for mm in (WINDOW / 4, WINDOW * 3 / 4)]
        this_row = evidence_for_zero(error, next_row[0], RANGE_DEVIATION)
        this_row += evidence_for_zero(fall, next_row[0] - next_row[1], SHAPE_DEVIATION)
        heard = self.evidence_of_presence(len(before) + len(middle) + len(after))
        return min(capped(this_row), max(0, heard)), error

    def weigh(self, sees_far: bool) -> list[int]:
        """Return the evidence against each answer: a near tower, a far one, and neither."""
        if self.readings < LEAST_READINGS:
            return [0, 0, 0]
        before, middle, after = self.errors(0, STRAY)
        near = self.evidence_of_presence(len(before) + len(middle) + len(after))
        far, error = self.evidence_of_far_tower() if sees_far and near < CLEAR else (0, 0)
        if TRACKS:
            if near == CLEAR and middle:
                correct_position(median(middle))
            elif far == CLEAR:
                correct_position(error)
        return [max(0, -near), max(0, near) + max(0, -far), max(0, near) + max(0, far)]


def correct_position(error: float) -> None:
    """The safety zone has no lines, so a tower's range has to tell the robot where it is."""
    estimate.predict(odometer())
    angle = estimate.heading()
    jacobian = {X: SCANNER_SIDE * sin(angle), Y: -SCANNER_SIDE * cos(angle), SCANNER_OFFSET: 1.0}
    estimate.update(error, jacobian, ECHO_DEVIATION**2)
