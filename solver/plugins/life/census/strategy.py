"""Choosing how to answer a search.

There are three engines. SAT takes any search. The sweep tries every start on a small table.
Backtracking takes periodic searches, and is far the quickest on most of them, but not on all.

There are also two kinds of question. A *listing* has one right answer: all the boards, those with
the fewest towers, or the first of them in census order. When *a few* boards of very many are
wanted, any will do, but they must be the same ones on every machine.

Where the quickest way cannot be foreseen, two of them race. The race is judged by *effort*: counted
work, of which one unit takes about a second. docs/engines.md lists every case.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace

from solver.core.race import Entrant, Lane, race
from solver.core.stopping import Budget
from solver.plugins.life.census import engines
from solver.plugins.life.census.checkpoint import header_of
from solver.plugins.life.census.effort import candidate_count
from solver.plugins.life.census.engines import BACKTRACK, SAT, SWEEP
from solver.plugins.life.census.jobs import Found, Job, from_leading_edge, whole_classes
from solver.plugins.life.census.leading_edge import headings, ship_directions
from solver.plugins.life.census.runner import forecasting, run_cubes
from solver.plugins.life.census.search import Search, is_plain

# Sizes of a search, in candidates: the starts that have its symmetry, its pins and its towers.
_SMALL = 10**7  # up to here, a limit gives the first boards in census order
_QUICKLY_SWEPT = 2**31  # up to here, the sweep takes a second or two whatever is asked

_MOST_TO_SAMPLE = 1000  # boards; for more, SAT's cubes are quicker than its windows

# The effort that the favourite in a race spends before the outsider starts.
_BACKTRACKING_ALONE = 0.5  # most searches end within this, and never pay for writing clauses
_SECOND_SETTING_DELAY = 3.0  # most parents are found within this, by CaDiCaL's stable setting
# An outsider's effort counts so many times, so the favourite seldom waits for it to catch up.
_OUTSIDER_WEIGHT = 1.5


def find(job: Job) -> Found:
    """Answer a job with the engine that it names, or else in the way that suits it best."""
    before = job.stop.effort
    if job.limit and job.seed is not None:
        found = _seeded_sample(job)
    elif job.checkpoint is not None or job.scheduler is not None:
        found = _by_checkpoint_or_cluster(job)
    elif job.engine == BACKTRACK:
        with forecasting(job.progress, job.note) as progress:
            found = _by_backtracking(replace(job, progress=progress), lambda: job.workers)
    elif job.engine is None and _can_backtrack(job.search):
        found = _race_backtracking_with_the_rest(job)
    else:
        found = _without_backtracking(job)
    # Cubes estimate their own effort, since what they really spend depends on the workers.
    return found if found.effort else replace(found, effort=job.stop.effort - before)


def _by_backtracking(job: Job, cores: Callable[[], int]) -> Found:
    """Answer by backtracking. `cores` tells how many it may use, which changes during a race."""
    from solver.plugins.life.census.backtrack import engine

    if _wants_a_few(job):
        return engine.first_boards(job, cores)
    if job.limit or job.search.fewest:
        return engine.lowest_boards(job, cores)
    return engine.all_boards(job, cores)


def _race_backtracking_with_the_rest(job: Job) -> Found:
    """Give backtracking a head start, and then half of the cores or more."""
    few = _wants_a_few(job)
    rival_cores = 1 if few else max(1, job.workers // 2)

    def backtracking(lane: Lane) -> Found:
        return _by_backtracking(_in_lane(job, lane), lane.spare_cores)

    def rival(lane: Lane) -> Found:
        rival_job = replace(_in_lane(job, lane), workers=rival_cores)
        if few:
            return _sample(rival_job)
        if not _is_small(job):  # backtracking lists all with the fewest towers, so this must too
            rival_job = replace(rival_job, limit=None)
        return _without_backtracking(rival_job)

    outsider = Entrant(rival, _BACKTRACKING_ALONE, _OUTSIDER_WEIGHT, rival_cores)
    return _race(job, [Entrant(backtracking), outsider])


def _without_backtracking(job: Job) -> Found:
    """Answer by SAT or by the sweep."""
    if job.engine == SWEEP or (job.engine is None and _is_large_and_best_swept(job)):
        return _by_cubes(job, SWEEP)
    if _wants_a_few(job):
        return _a_few_by_sat(job)
    _advise(job, SAT)
    if found := _by_one_formula(job):
        return found
    return _by_cubes(job, SWEEP if job.engine is None and _is_quickly_swept(job.search) else SAT)


def _by_one_formula(job: Job) -> Found | None:
    """Try a listing on one SAT solver for a moment. Return None if it needs to be divided."""
    from solver.plugins.life.census.sat.engine import at_once

    result = at_once(job.search, job.stop)
    # If time has run out, these boards must do, unless only the fewest towers are wanted.
    if not result.complete and (job.stop.overdue < 0 or job.search.fewest):
        return None
    if ship_directions(job.search):  # a ship was only sought against the edge that it flies to
        return from_leading_edge(job, result.bits, complete=result.complete)
    return Found(whole_classes(job, result.bits), result.complete)


def _a_few_by_sat(job: Job) -> Found:
    """Search small windows of the table if the towers are few, and otherwise the whole of it."""
    from solver.plugins.life.census.sat.sampling import windows_help

    if windows_help(job.search, seed=None):
        return _sample(job) if (job.limit or 0) <= _MOST_TO_SAMPLE else _by_cubes(job, SAT)
    return _sample(job) if job.search.period else _race_sat_settings(job)


def _race_sat_settings(job: Job) -> Found:
    """CaDiCaL's stable setting finds parents soonest, but its general one is better at proofs."""
    from solver.constraints.cadical import GENERAL, STABLE
    from solver.plugins.life.census.sat.sampling import sample

    stable = Entrant(lambda lane: sample(_in_lane(job, lane), STABLE))
    general = Entrant(
        lambda lane: sample(_in_lane(job, lane), GENERAL), _SECOND_SETTING_DELAY, _OUTSIDER_WEIGHT
    )
    return _race(job, [stable, general])


def _race(job: Job, entrants: Sequence[Entrant[Found]]) -> Found:
    few, limit = _wants_a_few(job), job.limit or math.inf

    def is_inevitable(found: Found) -> bool:
        """Tell whether every entrant would give this answer, so that none need be waited for."""
        if few:
            return found.complete and len(found.bits) < limit
        return found.complete or len(found.bits) > limit

    with nullcontext(job.progress) if few else forecasting(job.progress, job.note) as progress:
        found = race(
            entrants,
            job.stop,
            job.workers,
            progress,
            inevitable=is_inevitable,
            merit=lambda found: (found.complete, len(found.bits)),
        )
    return replace(found, effort=0.0)  # the race has counted its effort on `job.stop`


def _in_lane(job: Job, lane: Lane) -> Job:
    """Return an entrant's job. The race speaks to the user for them all."""
    return replace(job, stop=lane, progress=lane.progress, note=lambda remark: None)


def _seeded_sample(job: Job) -> Found:
    """Pick boards by SAT, whatever the engine, since a seed must always give the same ones."""
    search = job.search
    unseeded = replace(job, limit=1, seed=None)
    if search.fewest:
        least = find(unseeded)
        if not len(least.bits):
            return least
        towers = int(least.bits[0]).bit_count()
        job = replace(job, search=replace(search, towers=(towers, towers), fewest=False))
    elif job.engine in (None, BACKTRACK) and _can_backtrack(search):
        # Backtracking may show at once that there is nothing to pick from.
        from solver.plugins.life.census.backtrack.engine import first_boards

        brief = replace(unseeded, stop=Budget(job.stop, _BACKTRACKING_ALONE))
        if (found := first_boards(brief, lambda: job.workers)).complete and not len(found.bits):
            return found
    return _sample(job)


def _sample(job: Job) -> Found:
    """Pick a few boards by SAT alone, with the setting of CaDiCaL that suits the question."""
    from solver.constraints.cadical import GENERAL, SEEDED, STABLE
    from solver.plugins.life.census.sat.sampling import sample

    if job.seed is not None:
        return sample(job, SEEDED)
    return sample(job, GENERAL if job.search.period else STABLE)


def _by_checkpoint_or_cluster(job: Job) -> Found:
    """Search in cubes. A checkpoint goes on in those that it was begun with."""
    begun = None if job.checkpoint is None else engines.partition_in(header_of(job.checkpoint))
    if (
        begun
        and job.engine in (None, begun.engine)
        and not engines.obstacle(job.search, begun.engine)
    ):
        _advise(job, begun.engine)
        return run_cubes(job, begun, in_order=_is_small(job))
    engine = job.engine or _engine_for_a_long_run(job.search)
    _advise(job, engine)
    return _by_cubes(job, engine)


def _by_cubes(job: Job, engine: str) -> Found:
    """Divide the search into *cubes*: numbered parts, which the workers take one at a time."""
    limited = job.limit is not None
    partition = engines.best_partition(
        job.search, engine, limited=limited, in_order=limited and _is_small(job)
    )
    return run_cubes(job, partition, in_order=_is_small(job))


def _advise(job: Job, engine: str) -> None:
    if job.limit is None and (remark := engines.advice(job.search, engine)):
        job.note(remark)


def _engine_for_a_long_run(search: Search) -> str:
    """A checkpoint or a cluster cannot hold a race, so backtracking gets only its sure wins."""
    is_ship_or_symmetric = headings(search) or search.symmetry not in (None, "none")
    return BACKTRACK if is_ship_or_symmetric and _can_backtrack(search) else SAT


def _wants_a_few(job: Job) -> bool:
    return job.limit is not None and not job.search.fewest and not _is_small(job)


def _is_small(job: Job) -> bool:
    return candidate_count(job.search) <= _SMALL


def _can_backtrack(search: Search) -> bool:
    return engines.obstacle(search, BACKTRACK) is None


def _is_large_and_best_swept(job: Job) -> bool:
    """The sweep wins large censuses with a constant count. The competition's stays with SAT."""
    search = job.search
    is_large_census = is_plain(search) and job.limit is None and not _is_small(job)
    return is_large_census and not search.competition and not engines.obstacle(search, SWEEP)


def _is_quickly_swept(search: Search) -> bool:
    is_competitions = search.competition and search.period is None
    fits = not engines.obstacle(search, SWEEP) and candidate_count(search) <= _QUICKLY_SWEPT
    return fits and not is_competitions
