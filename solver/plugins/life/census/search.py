"""A question about start boards. The defaults ask for the competition's legal ones."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import cast

from solver.core.errors import InputError, quoted, suggestion
from solver.core.limits import MAX_GENERATIONS, check_limit
from solver.plugins.life.board import Cell, Size, format_size
from solver.plugins.life.census.pins import Pin as Pin
from solver.plugins.life.census.pins import pin_masks as pin_masks
from solver.plugins.life.census.pins import placed, row_and_column
from solver.plugins.life.regulations import (
    USUAL,
    Regulations,
    amended,
    as_size,
    as_towers,
    format_towers,
    in_force,
    said,
)
from solver.plugins.life.rule import Rule, as_rule
from solver.plugins.life.symmetry import (
    check_transform,
    generators,
    keeps_step,
    symmetry_name,
    transform_name,
)

EDGES = ("walls", "plane", "torus")
ANY_TOWERS = "any"


class _UnsaidTruth(int):
    """A default that shows the competition's choice, but gives way to `competition=False`."""

    def __repr__(self) -> str:
        return repr(bool(self))


_CONSTANT, _ALLOW_STILL = cast(bool, _UnsaidTruth(True)), cast(bool, _UnsaidTruth(False))


@dataclass(frozen=True, init=False)
class Search:
    """What the boards must be like. The arguments are the keys of a search file.

    >>> Search(size="4x6", towers="3-5").towers
    (3, 5)
    """

    size: Size
    rule: Rule
    towers: tuple[int, int]
    generations: int
    constant: bool
    allow_still: bool
    period: int | None
    symmetry: str | None
    max_moves: int | None
    pins: tuple[Pin, ...]
    """Each fills the table, with `?` around a smaller picture."""
    competition: bool = field(compare=False)
    edges: str
    exact_period: bool
    shift: Cell | None
    fewest: bool
    transform: str | None
    regulations: Regulations = field(repr=False, compare=False)
    """They give the defaults, and the boards that are found are played under them."""

    def __init__(
        self,
        *,
        size: Size | str = USUAL.size,
        rule: Rule | str = USUAL.rule,
        towers: tuple[int, int] | int | str = USUAL.towers,
        generations: int = USUAL.generations,
        constant: bool = _CONSTANT,
        allow_still: bool = _ALLOW_STILL,
        period: int | None = None,
        symmetry: str | None = None,
        max_moves: int | None = None,
        pins: Iterable[Pin] = (),
        competition: bool = True,
        edges: str = "walls",
        exact_period: bool = False,
        shift: Cell | None = None,
        fewest: bool = False,
        transform: str | None = None,
        regulations: Regulations | None = None,
    ) -> None:
        regulations = in_force(regulations)
        size = as_size(said(size, regulations.size))
        pins = tuple(placed(pin, number, size) for number, pin in enumerate(pins, 1))
        towers = said(towers, regulations.towers if competition else ANY_TOWERS)
        last = regulations.generations
        if not competition:
            if rule is USUAL.rule:
                raise InputError('with competition = false, say the rule, such as rule = "B3/S23"')
            named = [period, *(pin.generation for pin in pins)]
            last = max((max(each, 0) for each in named if isinstance(each, int)), default=last)
        vars(self).update(
            size=size,
            rule=as_rule(said(rule, regulations.rule)),
            towers=as_towers((0, size[0] * size[1]) if towers == ANY_TOWERS else towers, size),
            generations=said(generations, last),
            constant=bool(competition if constant is _CONSTANT else constant),
            allow_still=bool(not competition if allow_still is _ALLOW_STILL else allow_still),
            period=period,
            symmetry=None if symmetry is None else symmetry_name(symmetry),
            max_moves=max_moves,
            pins=pins,
            competition=competition,
            edges=edges_name(edges),
            exact_period=exact_period,
            shift=None if shift is None else row_and_column("shift", shift),
            fewest=fewest,
            transform=None if transform is None else as_transform(transform),
            regulations=regulations,
        )
        _check(self)


def cell_count(search: Search) -> int:
    return search.size[0] * search.size[1]


def tower_counts(search: Search) -> range:
    return range(search.towers[0], min(search.towers[1], cell_count(search)) + 1)


def is_plain(search: Search) -> bool:
    """Whether it is a census like the competition's, whose work grows with its candidates."""
    narrowed = search.period or any(pin.generation for pin in search.pins)
    return search.constant and search.generations > 0 and not narrowed


def as_transform(text: object) -> str | None:
    return None if (name := transform_name(text)) == "none" else name


def edges_name(text: str) -> str:
    if (name := str(text).strip().lower()) not in EDGES:
        raise InputError(f"unknown edges {quoted(text)}; {suggestion(name, EDGES)}")
    return name


def search_keys(search: Search) -> dict[str, object]:
    """A search as the keys of its file, less those that are not set."""
    keys = vars(search) | {
        "size": format_size(search.size),
        "rule": str(search.rule),
        "towers": format_towers(search.towers),
        "pins": None,
        "competition": None if search.competition else False,
        "edges": None if search.edges == "walls" else search.edges,
        "exact_period": search.exact_period or None,
        "shift": search.shift and list(search.shift),
        "fewest": search.fewest or None,
        "regulations": None,
        "pin": [{"generation": pin.generation, "cells": pin.cells} for pin in search.pins] or None,
    }
    return {key: value for key, value in keys.items() if value is not None}


def played_under(search: Search) -> Regulations:
    """The regulations for a search's boards. A narrower range of towers only picks among them.

    So does any range outside the competition, where it is part of a question and regulates nothing.
    """
    given = search.regulations
    if search.competition:
        inside = given.towers[0] <= search.towers[0] and search.towers[1] <= given.towers[1]
    else:
        inside = given.towers[0] <= cell_count(search)
    return amended(
        given,
        size=search.size,
        rule=search.rule,
        towers=given.towers if inside else search.towers,
        generations=search.generations or given.generations,
    )


def _check(search: Search) -> None:
    for name, least in (("generations", 0), ("period", 1), ("max_moves", 0)):
        value = getattr(search, name)
        if value is not None and (not isinstance(value, int) or value < least):
            raise InputError(
                f"{name} must be a whole number, at least {least}, not {quoted(value)}"
            )
    check_limit(search.generations, MAX_GENERATIONS, "generations")
    beyond = f"beyond the last generation, {search.generations}; raise 'generations'"
    if search.competition:
        beyond += ", or say competition = false"
    if search.period is not None and search.period > search.generations:
        raise InputError(f"period {search.period} is {beyond}")
    if search.period is None and search.shift is not None:
        raise InputError("shift needs a period: say after how many generations the board returns")
    if search.period is None and search.exact_period:
        raise InputError("exact_period needs a period, such as period = 2")
    if search.edges == "plane" and 0 in search.rule.birth:
        raise InputError(
            f"the rule {search.rule} has B0, which fills the plane at once; "
            'choose edges = "walls" or "torus"'
        )
    if search.symmetry is not None:
        generators(search.symmetry, search.size)
    if search.transform is not None:
        _check_transform(search, search.transform)
    for number, pin in enumerate(search.pins, 1):
        if pin.generation < 0:
            raise InputError(f"pin {number} is in generation {pin.generation}; they count from 0")
        if pin.generation > search.generations:
            raise InputError(f"pin {number} is in generation {pin.generation}, {beyond}")


def _check_transform(search: Search, transform: str) -> None:
    if search.period is None:
        raise InputError(
            "transform needs a period: say after how many generations the board returns"
        )
    symmetry, shift = search.symmetry or "none", search.shift or (0, 0)
    check_transform(transform, symmetry, search.size)
    if search.edges != "torus" and not keeps_step(symmetry, shift):
        raise InputError(
            f"every generation keeps the symmetry '{symmetry}', but the transform '{transform}' "
            f"with shift = {list(shift)} moves the board off its axis or centre; "
            "change the shift, or drop the symmetry"
        )
