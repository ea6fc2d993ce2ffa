"""Why a search has no boards: a set of its requirements that conflict, none of them spare."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from solver.constraints.enumeration import Session
from solver.core.errors import InputError
from solver.core.stopping import Stop, Stopped
from solver.plugins.life.census.requirements import (
    CONSTANT,
    MOVING,
    Requirement,
    pin_label,
    requirements,
    towers_label,
)
from solver.plugins.life.census.sat.encoding import Encoding, centre_outwards
from solver.plugins.life.census.search import Search, cell_count

_FEW_CELLS = 25
_SLICES = 100  # for each requirement: the proof is done, and explaining it must not take for ever


@dataclass(frozen=True)
class Conflict:
    """Requirements that no board meets together. If `minimal`, any fewer can be met."""

    requirements: tuple[str, ...]
    minimal: bool


def find_conflict(search: Search, stop: Stop, effort: float = 0.0) -> Conflict:
    """Drop each requirement in turn, for good if the others still leave no board."""
    kept, minimal = list(requirements(search)), True
    for candidate in list(kept):
        others = [part for part in kept if part is not candidate]
        try:
            if others and not _can_be_met(search, others, stop):
                kept = others
        except (Stopped, InputError):  # out of time, or too many clauses without that bound
            minimal = False
    return Conflict(tuple(part.label for part in reversed(kept)), minimal)


def explain(conflict: Conflict, search: Search) -> str:
    listed = "; ".join(conflict.requirements)
    for number, pin in enumerate(search.pins, 1):
        if conflict.requirements == (pin_label(number, pin),):
            forebear = (
                "parent" if pin.generation == 1 else f"ancestor {pin.generation} generations back"
            )
            return f"The picture in {listed} has no {forebear} on this table."
    if len(conflict.requirements) == 1:
        return f"This requirement cannot be met: {listed}."
    if conflict.minimal:
        return f"These requirements conflict, and any fewer of them can be met: {listed}."
    return f"These requirements conflict, though there was no time to prove each needed: {listed}."


def blames_defaults(conflict: Conflict, search: Search) -> bool:
    """Whether it holds a requirement that `competition = false` would lift."""
    defaults = {CONSTANT, MOVING}
    if search.towers == search.regulations.towers:
        defaults.add(towers_label(search))
    return search.competition and not defaults.isdisjoint(conflict.requirements)


def _can_be_met(search: Search, parts: Sequence[Requirement], stop: Stop) -> bool:
    # On a large table, a board is far easier to find among a few cells in the middle.
    middle = centre_outwards(search.size)[: max(_FEW_CELLS, 2 * search.towers[0])]
    if len(middle) < cell_count(search):
        window = sum(1 << cell for cell in middle)
        with suppress(Stopped):
            if _solves(Encoding(search, stop, parts, window, pins_as_clauses=True), stop):
                return True
    encoding = Encoding(search, stop, parts)
    encoding.break_symmetry()
    return _solves(encoding, stop)


def _solves(encoding: Encoding, stop: Stop) -> bool:
    return Session(encoding, encoding.boards[0], stop).solve(stop, slices=_SLICES) is not None
