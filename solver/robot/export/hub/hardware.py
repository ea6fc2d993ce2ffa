"""The same names for every hub's motors, sensors, buttons and display."""

from .switches import HUB

if HUB == "spike":
    from .spike_hub import *  # noqa: F403
else:
    from .pybricks_hub import *  # noqa: F403
