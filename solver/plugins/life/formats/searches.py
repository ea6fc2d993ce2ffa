"""Search files: a `Search` in TOML."""

from collections.abc import Callable
from typing import Any

from solver.core.errors import InputError, error_location, quoted
from solver.core.reading.documents import (
    Fields,
    as_boolean,
    as_integer,
    as_list,
    as_text,
    read_toml,
)
from solver.core.reading.source import Source
from solver.plugins.life.board import Cell
from solver.plugins.life.census.search import ANY_TOWERS, Pin, Search, as_transform, edges_name
from solver.plugins.life.formats.regulations import read_size, read_towers
from solver.plugins.life.regulations import Regulations
from solver.plugins.life.rule import read_rule
from solver.plugins.life.symmetry import symmetry_name


def _towers(value: object) -> tuple[int, int] | str:
    return ANY_TOWERS if str(value).strip().lower() == ANY_TOWERS else read_towers(value)


def _rows_and_columns(value: object) -> Cell:
    numbers = value.strip("[]() ").split(",") if isinstance(value, str) else value
    if not isinstance(numbers, list) or len(numbers) != 2:
        raise InputError("it takes two whole numbers, rows and then columns, such as [1, 2]")
    return as_integer(numbers[0]), as_integer(numbers[1])


_SETTINGS: dict[str, Callable[[object], Any]] = {
    "size": read_size,
    "rule": read_rule,
    "towers": _towers,
    "generations": as_integer,
    "constant": as_boolean,
    "allow_still": as_boolean,
    "period": as_integer,
    "symmetry": lambda value: symmetry_name(as_text(value)),
    "max_moves": as_integer,
    "competition": as_boolean,
    "edges": lambda value: edges_name(as_text(value)),
    "exact_period": as_boolean,
    "shift": _rows_and_columns,
    "fewest": as_boolean,
    "transform": as_transform,
}
_KEYS = ("kind", *_SETTINGS, "pin")


def read_search(source: Source, regulations: Regulations) -> Search:
    fields = Fields(read_toml(source), source, _KEYS)
    if (kind := fields.text("kind").strip().lower()) != "life":
        raise fields.error("kind", f'a search file has kind = "life", not {quoted(kind)}')
    settings = {key: fields.get(key, read) for key, read in _SETTINGS.items() if key in fields}
    tables = fields.get("pin", _tables) if "pin" in fields else []
    pins = [_pin(source, table, number) for number, table in enumerate(tables, 1)]
    with error_location(source.name):
        return Search(**settings, pins=pins, regulations=regulations)


def _tables(value: object) -> list[Any]:
    return [value] if isinstance(value, dict) else as_list(value)


def _pin(source: Source, table: object, number: int) -> Pin:
    fields = Fields(table, source, ("generation", "cells", "at"), prefix=f"pin {number}: ")
    generation = fields.integer("generation")
    at = fields.get("at", _rows_and_columns) if "at" in fields else None
    return fields.get("cells", lambda rows: Pin(generation=generation, cells=_picture(rows), at=at))


def _picture(value: object) -> str:
    return "/".join(map(as_text, value)) if isinstance(value, list) else as_text(value)
