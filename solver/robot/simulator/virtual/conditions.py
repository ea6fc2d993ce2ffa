"""What is true in one run, and the luck of it."""

from math import cos, sin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random
    from typing import Any


def unit_vector(angle: float) -> complex:
    return complex(cos(angle), sin(angle))


class Conditions:
    """Plain data, which can be sent as JSON: the true robot's profile, the table and the errors.

    `towers` has the x and y at which each should stand, and `seconds` is how long a round lasts.
    """

    def __init__(self, facts: "dict[str, Any]", dice: "Random") -> None:
        self.robot: dict[str, Any] = facts["robot"]
        self.table: dict[str, Any] = facts["table"]
        self.errors: dict[str, float] = facts["errors"]
        self.towers = [complex(x, y) for x, y in facts["towers"]]
        self.seconds: float = facts["seconds"]
        self._dice = dice

    def error(self, name: str) -> float:
        return self._dice.gauss(0, self.errors[name])

    def offset(self, name: str) -> complex:
        return complex(self.error(name), self.error(name))

    def happens(self, name: str) -> bool:
        return 100 * self._dice.random() < self.errors[name]
