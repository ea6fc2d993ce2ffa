"""Messages and progress bars, all on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

Progress = Callable[[float, float], None]
"""Called now and then with the work done and the work in all, in any one unit."""

_JOINERS = "\u200c\u200d"  # invisible, but Persian words and some emoji need them
_QUIET_SECONDS = 0.3  # quick work shows no bar, and never pays for importing Rich


def no_progress(done: float, total: float) -> None:
    """Show nothing. This is the default `Progress`."""


def printable(text: str) -> str:
    """Return text with its control characters spelt out, so that it cannot steer a terminal."""
    return "".join(
        char if char.isprintable() or char in _JOINERS else ascii(char)[1:-1] for char in text
    )


def say(message: str) -> None:
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr, flush=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Show a bar with the time left, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    started = time.monotonic()
    show: Progress | None = None
    with ExitStack() as stack:

        def report(done: float, total: float) -> None:
            nonlocal show
            if show is None and time.monotonic() - started > _QUIET_SECONDS:
                show = stack.enter_context(_rich_bar(label, done, total))
            if show is not None:
                show(done, total)

        yield report


@contextmanager
def _rich_bar(label: str, done: float, total: float) -> Iterator[Progress]:
    from rich import console, progress

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
        console=console.Console(stderr=True),
        speed_estimate_period=600,
        redirect_stdout=False,
        transient=True,
    ) as bar:
        task = bar.add_task(printable(label), completed=int(done), total=total)
        yield lambda done, total: bar.update(task, completed=done, total=total)
