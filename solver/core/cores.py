"""How many workers a job may use."""

import os

from solver.core.errors import InputError
from solver.core.limits import MAX_JOBS, within


def worker_count(jobs: int | None = None) -> int:
    """The number asked for, or else one for each core that this process may run on."""
    if jobs is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if jobs < 1:
        raise InputError(f"--jobs must be at least 1, not {jobs}")
    within(jobs, MAX_JOBS, "jobs")
    return jobs
