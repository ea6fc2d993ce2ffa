"""How long the fuzz tests run. SOLVER_FUZZ_EXAMPLES makes a long run, from a random seed."""

import os

from hypothesis import HealthCheck, settings

_LONG_RUN = int(os.environ.get("SOLVER_FUZZ_EXAMPLES", 0))


def fuzzing(examples):
    return settings(
        max_examples=_LONG_RUN or examples,
        derandomize=not _LONG_RUN,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
