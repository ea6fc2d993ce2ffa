"""Matrices in brackets, as Python, NumPy, Sage, Octave and Mathematica print them."""

import re
from dataclasses import dataclass

from solver.core.errors import quoted
from solver.core.reading.source import Source

_OPENING = re.compile(
    r"^[ \t]*+(?:[\w\[\]]{1,40} *+= *+)?(?:[\w.]{1,40}[(\[](?=[\[{]))?(?=[\[{(][^A-Za-z])",
    re.MULTILINE,
)
_AFTER = re.compile(r"\s*+(?:,\s*+dtype=[\w.'\"<]+)?[)\]]?\s*+;?\s*+(?:```\s*+)?")
_ROWS_BELOW = re.compile(r"(?:[ \t,]*+\n\s*+[\[(][^\[\]()]*+[\])])++[\s,]*+")
_ONE_ROW = re.compile(r"([^\[(]*+)[\[(]([^\])]*+)[\])]")
_NUMPY_SCALAR = re.compile(r"np\.\w{1,12}\(([^()]{0,64})\)")
_BRACKET = re.compile(r"[\[\]{}()]")
# Octave starts a row at a bare line end; a Python list that wraps has a comma beside it.
_ROW_BREAK = re.compile(r";|(?<![,\s])[ \t]*+\n(?!\s*+,)")
_PLAIN_ROW = re.compile(r"\d++(?:, \d++)*+")  # as Python prints one, with nothing to strip
_CLOSERS = {"[": "]", "{": "}", "(": ")"}


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Matrix:
    first_line: int
    style: str  # python, numpy, sage, lists, mathematica, octave, or flat for a list of one level
    rows: list[Row]


def read_matrix(source: Source) -> Matrix | None:
    """Return the bracketed matrix in a file, or None where no line opens one."""
    if not any(bracket in source.text for bracket in _CLOSERS):
        return None
    text = _NUMPY_SCALAR.sub(r"\1", source.text)
    if not (opening := _OPENING.search(text)):
        return None
    start = opening.end()
    first_line = text.count("\n", 0, start) + 1
    rows, end = _inner_rows(source, text, start, first_line)
    if not rows and text[start] != "{" and _ROWS_BELOW.fullmatch(text, end):
        return _row_on_each_line(source, text[start:], first_line)
    if not _AFTER.fullmatch(text, end):
        line = text.count("\n", 0, len(text) - len(text[end:].lstrip())) + 1
        raise source.error(f"{quoted(text[end:].split()[0])} follows the closing bracket", line)
    body = text[start + 1 : end - 1]
    if rows:
        spaced = "," not in body and len(body.split()) > 1
        style = "mathematica" if text[start] == "{" else "numpy" if spaced else "python"
        return Matrix(first_line, style, rows)
    line, position = first_line, 0
    for stop in [*(match.end() for match in _ROW_BREAK.finditer(body)), len(body)]:
        piece = body[position:stop]
        if piece.strip("; \t\n"):
            indent = len(piece) - len(piece.lstrip())
            rows.append(_row(source, piece.rstrip(";"), line + piece.count("\n", 0, indent)))
        line, position = line + piece.count("\n"), stop
    return Matrix(first_line, "octave" if len(rows) > 1 else "flat", rows)


def _row_on_each_line(source: Source, text: str, first_line: int) -> Matrix:
    """Read a matrix with a bracketed row on each line, as Sage or a loop prints it."""
    rows, line = [], first_line
    for gap, cells in _ONE_ROW.findall(text.rstrip(", \t\n")):
        line += gap.count("\n")
        rows.append(_row(source, cells, line))
        line += cells.count("\n")
    return Matrix(first_line, "lists" if "," in text else "sage", rows)


def _inner_rows(source: Source, text: str, start: int, line: int) -> tuple[list[Row], int]:
    """Return the rows at the second level of brackets, and where the outer bracket ends."""
    rows: list[Row] = []
    awaited: list[str] = []
    position, row_line = start, line
    for match in _BRACKET.finditer(text, start):
        bracket, between = match[0], text[position : match.start()]
        line, position = line + between.count("\n"), match.end()
        between_rows = len(awaited) == 1 and (rows or bracket in _CLOSERS)
        if between_rows and (stray := between.strip(",; \t\n")):
            raise source.error(_stray(stray), line)
        if bracket in _CLOSERS:
            if len(awaited) == 2:
                raise source.error("the brackets nest too deep; a grid has two levels", line)
            awaited.append(_CLOSERS[bracket])
            row_line = line
        elif bracket != awaited.pop():
            raise source.error(f"'{bracket}' does not match the bracket that it closes", line)
        elif awaited:
            rows.append(_row(source, between, row_line))
        else:
            return rows, position
    raise source.error(f"'{awaited[-1]}' is missing; is the file cut short?", line)


def _row(source: Source, text: str, line: int) -> Row:
    if " ... " in text or "...," in text:
        raise source.error(_stray("..."), line)
    text = text.strip().removesuffix(",")
    if _PLAIN_ROW.fullmatch(text):
        return Row(line, text.split(", "))
    cells = text.split(",") if "," in text else text.split()
    return Row(line, [cell.strip(" \t\n\"'") for cell in cells])


def _stray(text: str) -> str:
    if text == "...":
        return "'...' stands for values that were not printed; save the whole array"
    return f"{quoted(text)} stands outside the brackets of a row"
