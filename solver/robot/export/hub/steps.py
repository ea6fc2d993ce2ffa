"""The same names for a plan's steps, whether the robot tracks the lines or not."""

from .switches import TRACKS

if TRACKS:
    from .navigator import *  # noqa: F403
else:
    from .blind import *  # noqa: F403
