"""Choosing how to answer a search.

There are three engines. SAT takes any search. The sweep tries every start on a small table.
Backtracking takes periodic searches, and is far the quickest on most of them, but not on all.

There are also two kinds of question. A *listing* has one right answer: all the boards, those with
the fewest towers, or the first of them in census order. When *a few* boards of very many are
wanted, any will do, but they must be the same ones on every machine.

Where the quickest way cannot be foreseen, two of them race. docs/engines.md lists every case.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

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

# The races, in units of effort, which core/stopping.py defines.
_BACKTRACKING_ALONE = 0.5  # most searches end within this, and never pay for writing clauses
_SECOND_SETTING_DELAY = 2.0  # about the first turn of CaDiCaL's stable setting
_OUTSIDER_WEIGHT = 1.5  # so that the favourite seldom waits for an outsider to catch up


def find(job: Job) -> Found:
    """Answer a job with the engine that it names, or else in the way that suits it best."""
    before = job.stop.effort
    if job.limit and job.seed is not None:
        found = _seeded_sample(job)
    elif job.checkpoint is not None or job.scheduler is not None:
        found = _by_cubes(job, job.engine)
    elif job.engine == BACKTRACK:
        with forecasting(job.progress, job.note) as progress:
            found = _by_backtracking(replace(job, progress=progress), lambda: job.workers)
    elif job.engine is None and _can_backtrack(job.search):
        found = _race_backtracking_with_the_rest(job)
    else:
        found = _without_backtracking(job)
    return found if found.effort else replace(found, effort=job.stop.effort - before)


def _by_backtracking(job: Job, cores: Callable[[], int]) -> Found:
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
        # Both must give the same answer, and backtracking lists all that have the fewest towers.
        return _without_backtracking(
            replace(rival_job, limit=job.limit if _is_small(job) else None)
        )

    outsider = Entrant(rival, _BACKTRACKING_ALONE, _OUTSIDER_WEIGHT, rival_cores)
    return _race(job, [Entrant(backtracking), outsider])


def _without_backtracking(job: Job) -> Found:
    """Answer by SAT or by the sweep."""
    search = job.search
    if job.engine == SWEEP or (job.engine is None and _sweep_is_quickest(job)):
        return _by_cubes(job, SWEEP)
    if _wants_a_few(job):
        from solver.plugins.life.census.sat.sampling import windows_help

        if not windows_help(search, None):
            return _sample(job) if search.period else _race_sat_settings(job)
        return _sample(job) if (job.limit or 0) <= _MOST_TO_SAMPLE else _by_cubes(job, SAT)
    if not job.limit and (remark := engines.advice(search, SAT)):
        job.note(remark)
    from solver.plugins.life.census.sat.engine import at_once

    first_try = at_once(search, job.stop)
    # If time has run out, these boards must do, unless only the fewest towers are wanted.
    if first_try.complete or (job.stop.overdue >= 0 and not search.fewest):
        if ship_directions(search):
            return from_leading_edge(job, first_try.bits, complete=first_try.complete)
        return Found(whole_classes(job, first_try.bits), first_try.complete)
    return _by_cubes(job, SWEEP if job.engine is None and _is_quickly_swept(search) else SAT)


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
    def is_inevitable(found: Found) -> bool:
        if _wants_a_few(job):  # with too few to choose among, any engine must give them all
            return found.complete and len(found.bits) < (job.limit or 0)
        return found.complete or (_is_small(job) and len(found.bits) > (job.limit or math.inf))

    run = partial(race, entrants, job.stop, job.workers, inevitable=is_inevitable)
    if _wants_a_few(job):
        found = run(job.progress, merit=_board_count)
    else:
        with forecasting(job.progress, job.note) as progress:
            found = run(progress, merit=_board_count)
    return replace(found, effort=0.0)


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
        brief = replace(unseeded, stop=Budget(job.stop, _BACKTRACKING_ALONE))
        if (found := _by_backtracking(brief, lambda: job.workers)).complete and not len(found.bits):
            return found
    return _sample(job)


def _sample(job: Job) -> Found:
    from solver.constraints.cadical import GENERAL, SEEDED, STABLE
    from solver.plugins.life.census.sat.sampling import sample

    if job.seed is not None:
        return sample(job, SEEDED)
    return sample(job, GENERAL if job.search.period else STABLE)


def _by_cubes(job: Job, engine: str | None) -> Found:
    """Search in numbered parts. A checkpoint goes on in those that it was begun with."""
    begun = None if job.checkpoint is None else engines.partition_in(header_of(job.checkpoint))
    in_order = job.limit is not None and _is_small(job)
    if begun and engine in (None, begun.engine) and not engines.obstacle(job.search, begun.engine):
        partition = begun
    else:
        engine = engine or _engine_for_a_long_run(job.search)
        partition = engines.best_partition(
            job.search, engine, limited=bool(job.limit), in_order=in_order
        )
    is_stored = job.checkpoint is not None or job.scheduler is not None
    if is_stored and not job.limit and (remark := engines.advice(job.search, partition.engine)):
        job.note(remark)
    return run_cubes(job, partition, in_order=in_order)


def _engine_for_a_long_run(search: Search) -> str:
    """A checkpoint or a cluster cannot hold a race, so backtracking gets only its sure wins."""
    is_sure = headings(search) or search.symmetry not in (None, "none")
    return BACKTRACK if is_sure and _can_backtrack(search) else SAT


def _wants_a_few(job: Job) -> bool:
    return job.limit is not None and not job.search.fewest and not _is_small(job)


def _is_small(job: Job) -> bool:
    return candidate_count(job.search) <= _SMALL


def _can_backtrack(search: Search) -> bool:
    return engines.obstacle(search, BACKTRACK) is None


def _sweep_is_quickest(job: Job) -> bool:
    """The sweep wins large censuses with a constant count. The competition's stays with SAT."""
    search = job.search
    is_large_census = is_plain(search) and job.limit is None and not _is_small(job)
    return is_large_census and not search.competition and not engines.obstacle(search, SWEEP)


def _is_quickly_swept(search: Search) -> bool:
    is_competitions = search.competition and search.period is None
    fits = not engines.obstacle(search, SWEEP) and candidate_count(search) <= _QUICKLY_SWEPT
    return fits and not is_competitions


def _board_count(found: Found) -> int:
    return len(found.bits)
