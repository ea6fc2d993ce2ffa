"""Profiles and steps as they stand in TOML and JSON files."""

from collections.abc import Callable, Mapping
from dataclasses import Field, fields
from typing import Any, get_args

from solver.core.errors import InputError, SettingError, argument, prefixing, quoted, suggestion
from solver.core.limits import MAX_PLAN_STEPS, check_limit
from solver.core.reading.documents import (
    Fields,
    as_boolean,
    as_integer,
    as_list,
    as_number,
    as_text,
    read_toml,
)
from solver.core.reading.source import Source
from solver.robot.fitting import check_fit
from solver.robot.profile import Profile, sections_of
from solver.robot.sections import SECTIONS
from solver.robot.steps import Op, Step, tidy
from solver.robot.table import Table

PROFILE_KIND = "life-robot"

_AMOUNTS = {"straight": "mm", "turn": "deg"}
_LONGEST_MOVE = 1_000_000
_SPELLINGS = {"anticlockwise": "counterclockwise", "cw": "clockwise", "ccw": "counterclockwise"}


def parse_profile(source: Source, table: Table) -> Profile:
    """Read a profile's TOML file, and check that the robot suits the table."""
    if not (data := read_toml(source)):
        raise source.error(
            f"it has no settings; for the default robot, leave out {argument('robot')}"
        )
    homes = {
        key.name: name for name, section in reversed(SECTIONS.items()) for key in fields(section)
    }
    if stray := next((key for key in data if key in homes), None):
        raise source.error(f"the key '{stray}' belongs in a section, such as [{homes[stray]}]")
    document = Fields(data, source, ("kind", *SECTIONS))
    if (kind := document.text("kind", PROFILE_KIND)).strip().lower() != PROFILE_KIND:
        raise document.error("kind", f"it is {quoted(kind)}, but a profile's is '{PROFILE_KIND}'")
    return profile_from(document, table)


def profile_from(document: Fields, table: Table, *, start: Fields | None = None) -> Profile:
    """Return the profile in a document's sections. Every key that is left out has its default.

    A plan file keeps the `start` section apart from the others.
    """
    tables = {name: document.table(name, keys_of(name)) for name in SECTIONS if name in document}
    if start is not None:
        tables["start"] = start
    sections: dict[str, Any] = {
        name: {
            key.name: given.get(key.name, _converter(key))
            for key in fields(SECTIONS[name])
            if key.name in given
        }
        for name, given in tables.items()
    }
    try:
        profile = Profile(**sections)
        check_fit(profile, table)
    except SettingError as error:
        section, key = error.key.split(".")
        given = tables.get(section) or document.table(section, ())
        raise given.error(key, error.problem) from None
    return profile


def keys_of(section: str) -> list[str]:
    return [key.name for key in fields(SECTIONS[section])]


def profile_to_json(profile: Profile) -> dict[str, dict[str, object]]:
    """Return each section's keys.

    Those that are marked "if set" are left out at their defaults, so that older releases can read
    the plan of any robot that does not use them.
    """
    return {
        name: {
            key.name: _plain(value)
            for key in fields(section)
            if (value := getattr(section, key.name)) is not None
            and (value != key.default or key.metadata.get("written") != "if set")
        }
        for name, section in sections_of(profile).items()
    }


def step_to_json(step: Step) -> dict[str, object]:
    amount = _AMOUNTS.get(step.op)
    return {"op": step.op} | ({amount: getattr(step, amount)} if amount else {})


def steps_from(data: object) -> tuple[Step, ...]:
    """Read a list of steps. An error names the number of the step."""
    check_limit(len(listed := as_list(data)), MAX_PLAN_STEPS, "steps")
    steps = []
    for number, each in enumerate(listed, 1):
        with prefixing(f"in step {number}, "):
            steps.append(step_from(each))
    return tuple(steps)


def step_from(data: object) -> Step:
    if not isinstance(data, Mapping):
        raise InputError(f'{quoted(data)} should be like {{"op": "straight", "mm": 220}}')
    values = {key.strip().lower(): value for key, value in data.items()}
    if "op" not in values:
        raise InputError("the key 'op' is missing")
    op: Any = as_text(values["op"]).strip().lower()
    if op not in get_args(Op):
        raise InputError(f"unknown op {quoted(op)}; {suggestion(op, get_args(Op))}")
    known = ["op", _AMOUNTS[op]] if op in _AMOUNTS else ["op"]
    if len(values) < len(data):
        raise InputError("a key is given twice")
    if unknown := next((key for key in values if key not in known), None):
        raise InputError(f"unknown key {quoted(unknown)} for a {op}; {suggestion(unknown, known)}")
    if op not in _AMOUNTS:
        return Step(op)
    if (key := _AMOUNTS[op]) not in values:
        raise InputError(f"a {op} needs the key '{key}'")
    if abs(amount := as_number(values[key])) > _LONGEST_MOVE:
        raise InputError(f"{key} is past the limit of {_LONGEST_MOVE:,}")
    return Step(op, **{key: tidy(amount)})


def _plain(value: object) -> object:
    """Return a whole float as an int, so that it is written without a decimal point."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _converter(key: "Field[Any]") -> Callable[[object], object]:
    """Return the function that reads a key's value, by the type of its field."""
    kind = (get_args(key.type) or [key.type])[0]
    if kind is not str:
        converters: dict[object, Callable[[object], object]] = {bool: as_boolean, int: as_integer}
        return converters.get(kind, lambda value: _plain(as_number(value)))

    def choice(value: object) -> str:
        """Read a choice in any case, or as Pybricks spells it: `Port.A`, `-Axis.Z`."""
        text = as_text(value).strip().lower().replace("−", "-")
        word = text.rpartition(".")[2].replace("-", "").lstrip("+")
        word = f"-{word}" if text.startswith("-") else _SPELLINGS.get(word, word)
        return next((each for each in key.metadata["choices"] if each.lower() == word), str(value))

    return choice
