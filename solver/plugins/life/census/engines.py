"""The one lookup from an engine's name to the engine: what each can do, and how it cuts."""

from collections.abc import Mapping
from enum import Enum
from functools import lru_cache
from typing import Any

from solver.core.errors import InputError, argument, quoted, suggestion
from solver.plugins.life.board import format_size
from solver.plugins.life.census.arrays import WORD
from solver.plugins.life.census.cubes import Engine
from solver.plugins.life.census.effort import candidates, horizon
from solver.plugins.life.census.search import Search, cell_count, is_plain
from solver.plugins.life.rule import is_totalistic

SAT, SWEEP = ENGINES = "sat", "sweep"

_WORTH_SWEEPING = range(10**7, 10**13)  # candidates; SAT is quick below, and neither is above


class Partition(Enum):
    """An engine with one way of cutting a census into cubes, as a checkpoint names them."""

    BY_CANDIDATES = SAT, None
    EVEN = SAT, "even"
    BY_GROUPS = SWEEP, None
    JOIN = SWEEP, "join"

    def __init__(self, engine: str, label: str | None) -> None:
        self.engine, self.label = engine, label


@lru_cache(maxsize=2)
def engine_for(search: Search, cut: Partition) -> Engine[Any]:
    """Cached, so that a cluster's worker keeps its tables and its solvers from cube to cube."""
    if cut is Partition.JOIN:
        from solver.plugins.life.census.sweep.join import JoinEngine

        return JoinEngine(search)
    if cut is Partition.BY_GROUPS:
        from solver.plugins.life.census.sweep.engine import SweepEngine

        return SweepEngine(search)
    from solver.plugins.life.census.sat.engine import SatEngine, by_candidates, evenly

    return SatEngine(search, (evenly if cut is Partition.EVEN else by_candidates)(search))


def best_partition(search: Search, engine: str, *, limited: bool, in_order: bool) -> Partition:
    """A `limited` run stops early, and one `in_order` must take the tower counts in turn."""
    if engine == SAT:
        return Partition.BY_CANDIDATES if is_plain(search) or in_order else Partition.EVEN
    if obstacle := _sweep_obstacle(search):
        raise InputError(f"the sweep {obstacle}; use {argument('engine', SAT)}")
    from solver.plugins.life.census.sweep.join import joins

    return Partition.JOIN if joins(search) and not limited else Partition.BY_GROUPS


def named_partition(header: Mapping[str, object], best: Partition) -> Partition:
    """The cut that a checkpoint was begun with, if it is one of the same engine's."""
    named = header.get("engine"), header.get("cut")
    return next(
        (cut for cut in Partition if cut.value == named and cut.engine == best.engine), best
    )


def check_engine(name: str | None, search: Search | None = None) -> None:
    if name is not None and name not in ENGINES:
        raise InputError(f"unknown engine {quoted(name)}; {suggestion(name, ENGINES)}")


def quickest_engine(search: Search) -> str:
    """The name of the engine for a whole census."""
    return SAT if _sweep_obstacle(search) else SWEEP


def needs_sifting(search: Search, engine: str) -> bool:
    """Whether an engine's boards may fail a requirement. The sweep tests those that prune well."""
    return engine == SWEEP or horizon(search) < search.generations


def advice(search: Search, engine: str) -> str | None:
    """A line about a census that is on the wrong engine."""
    better = quickest_engine(search)
    if (
        engine != better
        and is_plain(search)
        and sum(candidates(search).values()) in _WORTH_SWEEPING
    ):
        return f"note: {argument('engine', better)} would take far less time here"
    return None


def _sweep_obstacle(search: Search) -> str | None:
    if cell_count(search) > WORD:
        return f"takes tables of up to {WORD} cells, not {format_size(search.size)}"
    if search.edges != "walls":
        return f"knows only walls, not the {search.edges}"
    if search.shift and any(search.shift):
        return "cannot follow a shift"
    if not is_totalistic(search.rule):
        return f"only counts neighbours, and {search.rule} asks how they are arranged"
    return None
