"""Running numbered, independent tasks on this machine's cores or on a Dask cluster.

Local workers are threads: the solvers release the GIL, and a thread cannot outlive its process.
"""

import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from solver.core.errors import InputError, SolverError, argument
from solver.core.limits import MAX_JOBS, check_limit
from solver.core.stopping import Stop

R = TypeVar("R")

_POLL_SECONDS = 0.1  # waits are short, so that Ctrl-C is heard on every system
_GRACE_SECONDS = 0.4  # after the deadline, for tasks to hand in what they have
_CONNECT_SECONDS = 10
_LOST = "the scheduler was lost"


def worker_count(jobs: int | None = None) -> int:
    """Return the number asked for, or else one for each core that this process may run on."""
    if jobs is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if jobs < 1:
        raise InputError(f"{argument('jobs')} must be at least 1, not {jobs}")
    check_limit(jobs, MAX_JOBS, "jobs")
    return jobs


def on_threads(
    task: Callable[[int], R], numbers: Iterable[int], workers: int, stop: Stop
) -> Generator[tuple[int, R], None, None]:
    """Yield each task's number and result as it finishes. Tasks start in order, until `stop`."""
    finished: SimpleQueue[tuple[int, R] | BaseException | None] = SimpleQueue()
    waiting, lock, closed = iter(numbers), threading.Lock(), threading.Event()

    def take() -> int | None:
        with lock:
            return None if closed.is_set() or stop.overdue >= 0 else next(waiting, None)

    def work() -> None:
        try:
            for number in iter(take, None):
                finished.put((number, task(number)))
        except BaseException as error:
            finished.put(error)
        finished.put(None)

    try:
        for _ in range(workers):
            try:
                threading.Thread(target=work, daemon=True).start()
            except RuntimeError:
                raise SolverError(
                    f"cannot start another worker; lower {argument('jobs')}"
                ) from None
        while workers and (stop.overdue < _GRACE_SECONDS or not finished.empty()):
            with suppress(Empty):
                match finished.get(timeout=_POLL_SECONDS):
                    case None:
                        workers -= 1
                    case BaseException() as error:
                        raise error
                    case outcome:
                        yield outcome
    finally:
        closed.set()


def on_cluster(
    task: Callable[[int], R],
    numbers: Iterable[int],
    address: str,
    stop: Stop,
    note: Callable[[str], None],
) -> Generator[tuple[int, R], None, None]:
    """Do as `on_threads` does, on a cluster. Dask runs the tasks of a lost worker again."""
    waiting = iter(numbers)
    running: dict[Any, int] = {}
    finished: SimpleQueue[Any] = SimpleQueue()
    with _cluster_errors(address), _connect(address) as client:
        threads = sum(client.nthreads().values())
        if not threads:
            note(f"note: waiting for a worker to join {address}")
        most_queued = max(64, 4 * threads)
        while stop.overdue < _GRACE_SECONDS:
            for number in islice(waiting, most_queued - len(running) if stop.overdue < 0 else 0):
                future = client.submit(task, number, pure=False)
                running[future] = number
                future.add_done_callback(finished.put)
            if not running:
                return
            if client.status != "running":
                raise ConnectionError(_LOST)
            with suppress(Empty):
                future = finished.get(timeout=_POLL_SECONDS)
                if future.done():
                    yield running.pop(future), future.result()
                else:  # its worker died with the result, which is being computed again
                    future.add_done_callback(finished.put)


def _connect(address: str) -> Any:
    import logging

    try:
        from distributed import Client
    except ImportError:
        raise SolverError(
            f"{argument('scheduler')} needs Dask; "
            "in the project's folder, run: pip install '.[cluster]'"
        ) from None
    for name in ("distributed", "distributed.client"):  # each has its level, and logs tracebacks
        logging.getLogger(name).setLevel(logging.CRITICAL)
    return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)


@contextmanager
def _cluster_errors(address: str) -> Iterator[None]:
    """Turn any failure of Dask's into a message that names the cluster."""
    from concurrent.futures import CancelledError

    try:
        yield
    except SolverError:
        raise
    except (Exception, CancelledError) as error:
        cause = (str(error) or type(error).__name__).splitlines()[0]
        if isinstance(error, CancelledError):  # its text is a task's name
            cause = _LOST
        raise SolverError(
            f"the cluster at {address} failed: {cause}\n"
            "Check that its scheduler runs, and that each worker has this version of solver."
        ) from None
