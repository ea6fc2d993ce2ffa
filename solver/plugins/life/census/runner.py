"""Running an engine's cubes, and gathering what they find."""

import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from solver.core.errors import SolverError, argument
from solver.core.limits import MAX_CENSUS_BOARDS
from solver.core.stopping import Stop
from solver.core.terminal import Progress
from solver.plugins.life.census import arrays
from solver.plugins.life.census.arrays import Bits
from solver.plugins.life.census.checkpoint import Checkpoint
from solver.plugins.life.census.cubes import CubeResult, Engine
from solver.plugins.life.census.engines import Partition, engine_for
from solver.plugins.life.census.requirements import kept_symmetries
from solver.plugins.life.census.search import Search, cell_count

_SECONDS_TO_REPORT_A_CELL = 6e-8  # sorting, checking and writing count against a time limit too
_FIRST_SECONDS = 10  # each later look comes after three times as long a wait
_WORTH_SAYING = 60  # seconds left
_LONG_SECONDS = 3600
_UNITS = (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1))


@dataclass(frozen=True)
class CubeTask:
    """Searches one cube. It is small enough to send to a cluster with each of them."""

    search: Search
    cut: Partition
    stop: Stop

    @property
    def engine(self) -> Engine[Any]:
        return engine_for(self.search, self.cut)

    def __call__(self, cube: int) -> CubeResult:
        return self.engine.harvest(cube, self.stop)


Runner = Callable[[Iterable[int]], Generator[tuple[int, CubeResult], None, None]]


class Collection:
    """The boards found so far. `front` is the first cube that is not yet finished."""

    def __init__(self, task: CubeTask, checkpoint: Checkpoint | None) -> None:
        self._task, self._checkpoint, self.cubes = task, checkpoint, task.engine.cubes
        class_size = len(kept_symmetries(task.search))
        self._room = MAX_CENSUS_BOARDS // class_size
        self._seconds_each = class_size * cell_count(task.search) * _SECONDS_TO_REPORT_A_CELL
        self._finished: dict[int, Bits] = {}
        self._unfinished: list[Bits] = []
        self._share = 0.0
        self.front = self.found = 0
        for cube, bits in checkpoint.finished() if checkpoint else ():
            self._keep(cube, bits)

    @property
    def complete(self) -> bool:
        return self.front == self.cubes.count

    def fill(
        self, run: Runner, order: Iterable[int], enough: Callable[[], bool], progress: Progress
    ) -> None:
        if self.complete or enough():
            return
        stored = set(self._finished)
        progress(self._share, 1)
        with closing(run(cube for cube in order if cube not in stored)) as harvests:
            for cube, harvest in harvests:
                self._task.stop.reserve(len(harvest.bits) * self._seconds_each)
                if not harvest.complete:
                    self._unfinished.append(harvest.bits)
                    continue
                if self._checkpoint:
                    self._checkpoint.add(cube, harvest.bits)
                self._keep(cube, harvest.bits)
                progress(self._share, 1)
                if enough():
                    return

    def before(self, end: int) -> Bits:
        """What the first cubes hold. Unlike `everything`, it does not depend on the workers."""
        return self._joined(self._finished[cube] for cube in range(end))

    def everything(self) -> Bits:
        return self._joined([*self._finished.values(), *self._unfinished])

    def size_of(self, cube: int) -> int:
        return len(self._finished[cube])

    def _keep(self, cube: int, bits: Bits) -> None:
        if cube in self._finished:
            return
        self._finished[cube] = bits
        self._share += self.cubes.share(cube)
        self.found += len(bits)
        if self.found > self._room:
            raise SolverError(
                f"this census passes the limit of about {MAX_CENSUS_BOARDS:,} boards; "
                "narrow the search, or take one tower count at a time"
            )
        while self.front in self._finished:
            self.front += 1

    def _joined(self, parts: Iterable[Bits]) -> Bits:
        return np.concatenate([arrays.as_bits([], cell_count(self._task.search)), *parts])


@contextmanager
def forecasting(progress: Progress, note: Callable[[str], None]) -> Iterator[Progress]:
    """A `Progress` that is also watched, by a thread, since a stalled search reports nothing."""
    shares: list[float] = []  # when the work began, and now
    ended = threading.Event()

    def report(done: float, total: float) -> None:
        shares[1:] = [done / total] if shares else [done / total] * 2
        progress(done, total)

    def watch() -> None:
        wait, before, since = _FIRST_SECONDS, None, time.monotonic()
        while not ended.wait(wait):
            first, last = shares or (0, 0)
            gained = last - (first if before is None else before)
            if remark := forecast(last, gained, time.monotonic() - since):
                note(remark)
            wait, before, since = 3 * wait, last, time.monotonic()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield report
    finally:
        ended.set()
        watcher.join()


def forecast(done: float, gained: float, seconds: float) -> str | None:
    """What to say when a share is `done`, part of which was `gained` in the last seconds."""
    if gained <= 0:
        remark = (
            f"no part of this census has ended in {_spell(seconds)}, so its end is not in sight"
        )
    elif (left := (1 - done) / gained * seconds) >= _WORTH_SAYING:
        remark = f"{done:.0%} done; at the pace of late, this census has {_spell(left)} to go"
        if left < _LONG_SECONDS:
            return f"note: {remark}"
    else:
        return None
    few, lasting = argument("limit"), argument("checkpoint")
    return f"note: {remark}\nAsk for a few boards with {few}, or keep its progress with {lasting}."


def _spell(seconds: float) -> str:
    for name, length in _UNITS:
        if (amount := seconds / length) >= 1e9:
            return "billions of years"
        if amount >= 1.5:
            return f"about {float(f'{amount:.2g}'):,.0f} {name}"
    return "about a second"
