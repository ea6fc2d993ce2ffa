"""The true robot and table of one run, and the random draws of its errors."""

from math import cos, sin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random
    from typing import Any


def unit_vector(angle: float) -> complex:
    """Multiplying a place by this turns it clockwise by the angle, in radians."""
    return complex(cos(angle), sin(angle))


class Conditions:
    """Holds a run's description, which is plain data so that it can be sent as JSON.

    `robot` is the true robot's profile, `errors` has the error figures by name, `towers` has the
    place at which each should stand, and `seconds` is how long a round lasts.
    """

    def __init__(self, description: "dict[str, Any]", random: "Random") -> None:
        self.robot: dict[str, Any] = description["robot"]
        self.table: dict[str, Any] = description["table"]
        self.errors: dict[str, float] = description["errors"]
        self.towers = [complex(x, y) for x, y in description["towers"]]
        self.seconds: float = description["seconds"]
        self._random = random

    def error(self, name: str) -> float:
        """Draw from the normal distribution whose standard deviation is this figure."""
        return self._random.gauss(0, self.errors[name])

    def offset(self, name: str) -> complex:
        """Draw an error for each axis."""
        return complex(self.error(name), self.error(name))

    def happens(self, name: str) -> bool:
        """Draw an event whose chance is this figure, in percent."""
        return 100 * self._random.random() < self.errors[name]
