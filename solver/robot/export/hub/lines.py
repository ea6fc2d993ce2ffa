"""Seeing the lines"""

from collections.abc import Callable

from .hardware import left_reflection, now, right_reflection
from .robot import odometer
from .settings import BLACK, SENSORS_APART, WHITE
from .switches import HAS_LEFT_SENSOR, HAS_RIGHT_SENSOR


class LineSensor:
    """A colour sensor, `right` mm from the centre line, that notices lines as they pass."""

    def __init__(self, reflection: Callable[[], int], right: float) -> None:
        self.reflection, self.right = reflection, right
        self.grey = (BLACK + WHITE) / 2
        self.reset()

    def reset(self) -> None:
        """Begin a move. A line that is under the sensor already does not count."""
        self.dark = self.reflection() < self.grey
        self.entered: tuple[float, int] | None = None

    def crossing(self) -> tuple[float, float, float] | None:
        """Return, on leaving a line, the odometer at its middle, its width and the mm/s over it."""
        dark = self.reflection() < self.grey
        if dark == self.dark:
            return None
        self.dark = dark
        if dark:
            self.entered = odometer(), now()
        elif self.entered:
            near, far = self.entered[0], odometer()
            speed = 1000 * (far - near) / (now() - self.entered[1])
            return (near + far) / 2, abs(far - near), speed
        return None


line_sensors = []
if HAS_LEFT_SENSOR:
    line_sensors.append(LineSensor(left_reflection, -SENSORS_APART / 2))
if HAS_RIGHT_SENSOR:
    line_sensors.append(LineSensor(right_reflection, SENSORS_APART / 2))
