"""Keeping a result short enough to show in a notebook, or at a prompt."""

import reprlib
from dataclasses import fields
from decimal import Decimal
from typing import Any

_WHOLE_REPR = 1000  # characters
_MOST_LINES, _WIDEST_LINE = 40, 200


def digits(number: int) -> str:
    """Return all the digits of a whole number, which `str` refuses to do past 4,300."""
    return f"{Decimal(number):f}"


def short_number(number: int) -> str:
    """Return a number in full or, if it is long, in scientific notation."""
    if number < 10**18:
        return f"{number:,}"
    text = digits(number)
    return f"about {text[0]}.{text[1:4]}e{len(text) - 1}"


def short_repr(record: Any) -> str:
    """Return a dataclass's `repr`, with `...` for most of any field that is long."""
    shown = (f"{f.name}={_short(getattr(record, f.name))}" for f in fields(record) if f.repr)
    return f"{type(record).__name__}({', '.join(shown)})"


def clipped(text: str) -> str:
    """Return the top left corner of a text."""
    lines = text.splitlines()
    kept = [
        line if len(line) <= _WIDEST_LINE else f"{line[:_WIDEST_LINE]} ..."
        for line in lines[:_MOST_LINES]
    ]
    if len(lines) > _MOST_LINES:
        kept.append(f"... ({len(lines):,} lines in all)")
    return "\n".join(kept)


def _short(value: object) -> str:
    whole = _ShortRepr(items=_WHOLE_REPR // 3, characters=_WHOLE_REPR).repr(value)
    return whole if len(whole) < _WHOLE_REPR else _ShortRepr(items=4, characters=40).repr(value)


class _ShortRepr(reprlib.Repr):
    def __init__(self, *, items: int, characters: int) -> None:
        super().__init__()
        self.maxlist = self.maxdict = items
        self.maxlong = self.maxstring = self.maxother = characters

    def repr_int(self, number: int, level: int) -> str:
        text = digits(number)
        return text if len(text) <= self.maxlong else f"{text[:10]}...({len(text):,} digits)"

    def repr_ndarray(self, array: Any, level: int) -> str:
        if array.size <= self.maxlist and array.dtype != object:
            return repr(array)
        return f"array({self.repr1(array[: self.maxlist + 1].tolist(), level)})"

    def repr_dict(self, table: dict[Any, Any], level: int) -> str:
        """Show a dict in its own order, where the base class would sort all of it."""
        pairs = zip(range(self.maxdict), table.items(), strict=False)
        shown = [f"{self.repr1(k, level - 1)}: {self.repr1(v, level - 1)}" for _, (k, v) in pairs]
        return "{" + ", ".join(shown if len(table) <= self.maxdict else [*shown, "..."]) + "}"
