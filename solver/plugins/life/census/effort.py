"""How long a census will take, and what to tell the user before it starts."""

from collections import Counter

from solver.core.errors import InputError
from solver.plugins.life.census.arrays import WORD
from solver.plugins.life.census.requirements import kept_motions, tied_cells
from solver.plugins.life.census.search import Search, cell_count, pin_masks, tower_counts

# One core's seconds for each symmetry class of candidates, from the benchmarks.
_SECONDS_EACH = {"sat": 9e-6, "sweep": 3e-9}
_SWEEP_START_SECONDS = 0.4
_FAR_QUICKER = 4
_LONG_SECONDS = 3600
_UNREASONABLE_SECONDS = 86_400
_UNITS = (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1))


def free_units(search: Search) -> tuple[int, list[int]]:
    """The towers that pins force on the start board, and the sets of cells left to choose."""
    fixed = live = 0
    for pin in search.pins:
        if pin.generation == 0:
            fixed, live = fixed | pin_masks(pin)[0], live | pin_masks(pin)[1]
    units = tied_cells(search)
    return sum(unit for unit in units if unit & live), [unit for unit in units if not unit & fixed]


def candidates(search: Search) -> dict[int, int]:
    """For each tower count, the starts that have the symmetry and match generation 0's pins."""
    forced, units = free_units(search)
    counts = tower_counts(search)
    ways = Counter({forced.bit_count(): 1})
    for weight, number in Counter(unit.bit_count() for unit in units).items():
        before, ways = ways, Counter()
        choices = 1
        for chosen in range(min(number, counts.stop // weight) + 1):
            for towers, count in before.items():
                if towers + chosen * weight < counts.stop:
                    ways[towers + chosen * weight] += count * choices
            choices = choices * (number - chosen) // (chosen + 1)
    return {towers: ways[towers] for towers in counts}


def open_candidates(search: Search) -> dict[int, int]:
    """As `candidates`, less what SAT prunes: about half for each cell that a later pin fixes."""
    pinned = sum(pin_masks(pin)[0].bit_count() for pin in search.pins if pin.generation)
    return {towers: count >> pinned for towers, count in candidates(search).items()}


def advice(search: Search, engine: str, workers: int, *, bounded: bool) -> str | None:
    """A line about a census that is long or on the wrong engine. One that is hopeless is refused,
    unless a limit, a checkpoint or a cluster shows that the user expects it."""
    seconds = _seconds(search, engine) / workers
    sweeping = _SWEEP_START_SECONDS + _seconds(search, "sweep") / workers
    hint = None
    if engine == "sat" and cell_count(search) <= WORD and seconds > _FAR_QUICKER * sweeping:
        hint = f"--engine sweep would take {_spell(sweeping)}"
    if seconds < _LONG_SECONDS:
        return hint and f"note: SAT needs {_spell(seconds)} here; {hint}"
    # SAT may cut through these in a way that no count of candidates shows.
    narrowed = (
        search.period or search.max_moves is not None or any(p.generation for p in search.pins)
    )
    unsure = engine == "sat" and narrowed
    message = (
        f"this census {'may' if unsure else 'would'} take {_spell(seconds)}"
        + (f"; {hint}" if hint else "")
        + "\nAsk for a few boards (--limit, --seed) or fewer towers, "
        "or go on with --timeout, --checkpoint or --scheduler."
    )
    if seconds > _UNREASONABLE_SECONDS and not bounded and not unsure:
        raise InputError(message)
    return f"note: {message}"


def _seconds(search: Search, engine: str) -> float:
    count = sum((open_candidates if engine == "sat" else candidates)(search).values())
    return min(count, 10**300) / len(kept_motions(search)) * _SECONDS_EACH[engine]


def _spell(seconds: float) -> str:
    for name, length in _UNITS:
        if (amount := seconds / length) >= 1.5:
            return (
                f"about {float(f'{amount:.2g}'):,.0f} {name}"
                if amount < 1e9
                else "billions of years"
            )
    return "about a second"
