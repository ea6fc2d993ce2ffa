"""Reading a dig plan. Every line is a step, a comment or a title, or else it is an error."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from string import hexdigits

import numpy as np

from solver.core.errors import InputError, error_location, quoted
from solver.core.limits import MAX_DIG_DIGITS, MAX_DIG_STEPS, check_limit
from solver.core.reading.numbers import is_number, whole_number
from solver.core.reading.source import Source, text_source
from solver.core.reading.tables import read_table
from solver.plugins.lagoon.recognition import DIRECTION_NAMES, STEP
from solver.plugins.lagoon.trench import DIRECTIONS, Array

NO_COLOUR, BAD_COLOUR = -1, -2

DigStep = tuple[int, int, int, int]
"""A step's index in `DIRECTIONS`, its metres, its colour as 0xRRGGBB, and its line in the file."""

_COLOUR = re.compile(r"\(?\s*(?:#|0x)?([0-9a-f]{6})\s*\)?", re.IGNORECASE)
_COMMENT = re.compile(r"\s(?:#\s|//).*")
_HEAD = 20_000  # characters that surely hold every title
_PLAIN_COMMENT = re.compile(rb"(?m)(?:^|[ \t])# .*")
_PLAIN_STEP = rb"[ \t,;\n]*+[rdlu][ \t,;]*+[0-9]{1,18}+[ \t,;]*+"
_PLAIN_COLOUR = rb"(?:\(#[0-9a-f]{6}\)|#[0-9a-f]{6})[ \t,;]*+"


@dataclass(frozen=True)
class DigPlan:
    """A plan holds one array for each field of a `DigStep`, with an entry for each step."""

    directions: Array
    metres: Array
    colours: Array
    lines: Array

    @classmethod
    def of(cls, steps: Iterable[DigStep]) -> "DigPlan":
        columns = list(zip(*steps, strict=True))
        if not columns:
            raise InputError("there are no steps in it; write lines such as R 6 (#70c710)")
        directions, metres, colours, lines = columns
        check_limit(len(metres), MAX_DIG_STEPS, "steps")
        bits = max(metres).bit_length()
        check_limit(
            len(metres) * bits * 3 // 10, MAX_DIG_DIGITS, "digits in the corners of the trench"
        )
        distances = np.array(metres, np.int64 if bits < 64 else object)
        return cls(np.array(directions), distances, np.array(colours), np.array(lines))


def read_plan(source: Source) -> DigPlan:
    with error_location(source.name):
        check_limit(source.text.count("\n"), MAX_DIG_STEPS, "lines")
        source = _without_preamble(source)
        text = source.text.rstrip(" \t,;\n").encode().lower() + b"\n"
        if b"# " in text:
            text = _PLAIN_COMMENT.sub(b"", text).rstrip() + b"\n"
        for colour in (_PLAIN_COLOUR, b""):
            if re.fullmatch(b"(?:%b%b\n)++" % (_PLAIN_STEP, colour), text):
                return _read_plain(text, coloured=bool(colour))
        return DigPlan.of(_steps_in(source))


def _without_preamble(source: Source) -> Source:
    """Return the file with its titles blanked, so that the steps below can be read in bulk."""
    head = source.text[:_HEAD].rpartition("\n")[0]
    bracketed = re.search(r"[\[{]|(?m:^[ \t]*+\()", head)  # a matrix cannot be read by its head
    if len(source.text) <= _HEAD or bracketed or re.match(_PLAIN_STEP, head.lower().encode()):
        return source
    rows = read_table(text_source(source.name, head), _is_cell).rows
    skipped = rows[0].line - 1 if rows else 0
    return text_source(source.name, "\n" * skipped + source.text.split("\n", skipped)[-1])


def parse_step(direction: str, metres: str, colour: str | None, line: int) -> DigStep:
    if direction.lower() not in DIRECTION_NAMES:
        raise InputError(f"unknown direction {quoted(direction)}; use R, D, L or U", line=line)
    if len(metres) < 19 and metres.isascii() and metres.isdigit():
        distance = int(metres)
    else:
        with error_location(line=line):
            distance = whole_number(metres)
    if distance < 0:
        raise InputError(f"{quoted(metres)} is negative; use the opposite direction", line=line)
    if colour is None:
        value = NO_COLOUR
    else:
        value = int(digits[1], 16) if (digits := _COLOUR.fullmatch(colour)) else BAD_COLOUR
    return DIRECTION_NAMES[direction.lower()], distance, value, line


def _steps_in(source: Source) -> Iterator[DigStep]:
    table = read_table(source, _is_cell)
    for row in table.rows:
        cells = [cell for cell in row.cells if cell]
        if len(cells) == 3 and cells[0].isalpha() and cells[2].isalnum() and len(cells[2]) == 6:
            cells[2] = "#" + cells[2]  # a colour in a column of its own needs no mark
        # In `R 6,0` the comma is a decimal one, though it looks like a delimiter.
        decimal = table.style == "commas" and bool(cells) and " " in cells[0]
        text = _COMMENT.sub(
            "", {"spaces": " "}.get(table.style, "," if decimal else "\t").join(cells)
        )
        position = 0
        while position < len(text):
            if not (step := STEP.match(text, position)):
                cause = f"{quoted(' '.join(text[position:].split()))} is not a step"
                raise source.error(f"{cause}; write one such as R 6 (#70c710)", row.line)
            yield parse_step(step["direction"], step["metres"], step["colour"], row.line)
            position = step.end()


def _is_cell(cell: str) -> bool:
    if step := STEP.match(cell):
        return step["direction"].lower() in DIRECTION_NAMES
    return cell.lower() in DIRECTION_NAMES or is_number(cell) or bool(_COLOUR.fullmatch(cell))


def _read_plain(text: bytes, *, coloured: bool) -> DigPlan:
    """Read a plan of one plain step a line, a column of characters at a time."""
    data = np.frombuffer(text.translate(None, b" \t,;(#)"), np.uint8)
    ends = np.flatnonzero(data == ord("\n"))
    starts = np.append(0, ends[:-1] + 1)
    filled = np.flatnonzero(ends > starts)
    starts, ends = starts[filled], ends[filled]

    def values(offsets: Array, alphabet: str) -> Array:
        """Return the index in the alphabet of the character at each offset, or 0."""
        table = np.zeros(128, np.int8)
        table[list(alphabet.encode())] = range(len(alphabet))
        return table.take(data.take(offsets))

    def number(first: Array, stop: Array, alphabet: str) -> Array:
        total = np.zeros(len(ends), np.int64)
        for back in range(int((stop - first).max()), 0, -1):
            total *= len(alphabet)
            total += values(np.maximum(stop - back, starts), alphabet)  # a direction counts as 0
        return total

    tails = ends - 6 if coloured else ends
    colours = number(tails, ends, hexdigits[:16]) if coloured else np.full(len(ends), NO_COLOUR)
    metres = number(starts + 1, tails, hexdigits[:10])
    return DigPlan(values(starts, DIRECTIONS.lower()), metres, colours, filled + 1)
