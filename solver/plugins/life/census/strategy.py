"""Which way to answer a search: by a sample, by one formula, or cube by cube."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from solver.core.errors import SolverError
from solver.core.stopping import Stop
from solver.core.terminal import Progress
from solver.core.workers import on_cluster, on_threads
from solver.plugins.life.board import Board
from solver.plugins.life.census import arrays, engines
from solver.plugins.life.census.arrays import Bits
from solver.plugins.life.census.checkpoint import Checkpoint, header_of
from solver.plugins.life.census.classes import first_of_their_classes, one_of_each_class
from solver.plugins.life.census.effort import candidates
from solver.plugins.life.census.requirements import kept_symmetries
from solver.plugins.life.census.runner import Collection, CubeTask, Runner, forecasting
from solver.plugins.life.census.search import Search, cell_count
from solver.plugins.life.census.simulation import meets

_SMALL_CENSUS = 10**7  # candidates: up to here, `limit` gives the first boards of the whole census
_FEW = 1000  # boards: up to here, windows beat SAT's cubes on a larger one


@dataclass(frozen=True)
class Found:
    """Boards in census order, and whether they are all. There may be more than were wanted."""

    bits: Bits
    complete: bool
    effort: float = 0.0

    def __iter__(self) -> Iterator[Any]:
        return iter((self.bits, self.complete))


@dataclass(frozen=True, kw_only=True)
class Job:
    """A search, and how the caller wants it run."""

    search: Search
    engine: str | None
    unique: bool
    objects: bool = False
    limit: int | None
    seed: int | None
    checkpoint: Path | None
    scheduler: str | None
    stop: Stop
    workers: int
    progress: Progress
    note: Callable[[str], None]


def find(job: Job) -> Found:
    job = replace(job, engine=job.engine or engines.SAT)
    if job.limit and job.seed is not None:
        return _sampled(job, job.limit)
    if not job.limit and (remark := engines.advice(job.search, job.engine)):
        job.note(remark)
    small = sum(candidates(job.search).values()) <= _SMALL_CENSUS
    if job.engine == engines.SAT and job.checkpoint is None and job.scheduler is None:
        from solver.plugins.life.census.sat.engine import at_once
        from solver.plugins.life.census.sat.sampling import windows_help

        if job.limit is None or small or job.search.fewest:
            harvest = at_once(job.search, job.stop)
            if harvest.complete or (job.stop.overdue >= 0 and not job.search.fewest):
                return Found(_completed(job, harvest.bits), harvest.complete)
        elif job.limit <= _FEW or not windows_help(job.search, None):
            return _sampled(job, job.limit)
    return _by_cubes(job, in_order=small and job.limit is not None)


def verify(bits: Bits, search: Search, workers: int) -> None:
    if not (sound := meets(bits, search, workers)).all():
        wrong = Board(*search.size, int(bits[np.argmin(sound)]))
        raise SolverError(
            f"the simulator rejects {wrong}, so the search has a bug; please report it"
        )


def _sampled(job: Job, limit: int) -> Found:
    from solver.plugins.life.census.sat.sampling import sample

    search = job.search
    if search.fewest:
        least = find(replace(job, limit=1, seed=None))
        if not len(least.bits):
            return least
        towers = int(least.bits[0]).bit_count()
        search = replace(search, towers=(towers, towers), fewest=False)
    classes, exhausted = sample(search, limit, job.seed, job.unique, job.stop, job.progress)
    bits = arrays.as_bits(classes, cell_count(search))
    if job.unique:
        bits = first_of_their_classes(bits[: None if exhausted else limit], search)
    elif exhausted:  # too few classes, so their other members make up the number
        every = _completed(job, bits)
        bits = np.concatenate([bits, every[~np.isin(every, bits)]])
    verify(bits[:limit], search, job.workers)
    return Found(arrays.in_census_order(bits[:limit]), exhausted and len(bits) <= limit)


def _by_cubes(job: Job, *, in_order: bool) -> Found:
    search, stop = job.search, job.stop
    cut = engines.best_partition(search, job.engine, limited=bool(job.limit), in_order=in_order)
    if job.checkpoint is not None:
        cut = engines.named_partition(header_of(job.checkpoint), cut)
    task, saved = CubeTask(search, cut, stop), None
    cubes = task.engine.cubes
    if job.checkpoint is not None:
        saved = Checkpoint(job.checkpoint, search, cut.engine, cut.label, cubes.count)
    run: Runner = partial(on_threads, task, workers=min(job.workers, cubes.count), stop=stop)
    if job.scheduler is not None:
        run = partial(on_cluster, task, address=job.scheduler, stop=stop, note=job.note)
    collection = Collection(task, saved)
    if job.limit or search.fewest:
        return _first_cubes(job, collection, run, in_order)
    # The largest block says most about the time. But with a deadline, the small ones give most.
    order = cubes.shuffled(largest_first=stop.deadline == np.inf)
    with forecasting(job.progress, job.note) as progress:
        collection.fill(run, order, lambda: False, progress)
    return Found(_completed(job, collection.everything()), collection.complete)


def _first_cubes(job: Job, collection: Collection, run: Runner, in_order: bool) -> Found:
    """Run the shortest series of cubes that meets the limit, or that holds the fewest towers."""
    cubes, limit, fewest = collection.cubes, job.limit or np.inf, job.search.fewest
    answer: Found | None = None
    end = found = tested = 0

    def enough() -> bool:
        nonlocal answer, end, found, tested
        while answer is None and end < min(collection.front, cubes.count - 1):
            found, end = found + collection.size_of(end), end + 1
            count_ends = cubes.locate(end)[0].towers > cubes.locate(end - 1)[0].towers
            all_fewest = fewest and count_ends
            # A class has at most eight boards; and a test costs enough to ration it.
            may_pass = (count_ends or not in_order) and 8 * found > limit and found > 1.1 * tested
            if found and (all_fewest or may_pass):
                tested, boards = found, _completed(job, collection.before(end))
                if len(boards) > (0 if all_fewest else limit):
                    answer = Found(boards, complete=all_fewest)
        return answer is not None

    collection.fill(run, range(cubes.count), enough, job.progress)
    if answer is None:
        bits = collection.everything()
        if fewest and not collection.complete:  # only up to here is it proven that none has fewer
            bits = bits[arrays.tower_totals(bits) <= cubes.locate(collection.front)[0].towers]
        return Found(_completed(job, bits), collection.complete)
    if job.unique and not answer.complete and job.search.edges != "walls":
        return Found(first_of_their_classes(answer.bits, job.search), complete=False)
    return answer


def _completed(job: Job, bits: Bits) -> Bits:
    """Whole classes from members of them, in order. One of each is simulated."""
    search, kept = job.search, kept_symmetries(job.search)
    bits = arrays.distinct(arrays.least_images(bits, kept))
    if engines.needs_sifting(search, job.engine):
        bits = bits[meets(bits, search, job.workers)]
    else:
        verify(bits, search, job.workers)
    if search.fewest and len(bits):
        towers = arrays.tower_totals(bits)
        bits = bits[towers == towers.min()]
    if job.unique:
        return one_of_each_class(bits, search)
    return arrays.whole_classes(bits, kept)
