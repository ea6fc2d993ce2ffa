"""The same names for both ways to drive."""

from .switches import USES_DRIVE_BASE

if USES_DRIVE_BASE:
    from .drive_base import *  # noqa: F403
else:
    from .wheels import *  # noqa: F403
