"""Spreadsheets whose columns have names, saved as CSV or pasted with tabs."""

import csv
import re
from typing import NamedTuple
from unicodedata import normalize

from solver.core.reading.matrices import Row
from solver.core.reading.source import Source
from solver.core.reading.tables import note_title

RESULT_COLUMNS = {"z1", "correct", "observed"}  # a sheet of runs has one of these
_DELIMITERS = ",;\t|"
_LINES_OF_TITLES = 20
_LOOKED_AT = 20_000  # characters
# How our own CSV keeps a spreadsheet from running a name as a formula.
_TEXT_MARK = re.compile(r"^'(?=[=+\-@])")
_OF_A_DOCUMENT = re.compile(r"\s*+(?:\{|(?!sep=)[\w\"]++\s*+=)")  # a line of JSON or TOML
_SYNONYMS = {
    r"teams?(?:names?)?": "team",
    r"(round|board)(?:no|nr|number)": r"\1",
    r"time": "seconds",
    r"points|total": "score",
    r"(?:correct|gen|generation|beep)?([1-9]\d{0,3})": r"z\1",
    r"time([1-9]\d{0,3})": r"t\1",
}


class Header(NamedTuple):
    line: int
    delimiter: str
    titles: list[str]

    @property
    def heads_runs(self) -> bool:
        """A ranking has a run's columns too, but is only an answer."""
        return "rank" not in self.titles and bool(RESULT_COLUMNS & {*self.titles})


class Columns(NamedTuple):
    """A header as written, its plain titles, and the rows below it that are not blank."""

    header: Row
    titles: list[str]
    rows: list[Row]


def plain_title(title: str) -> str:
    """A column's one name, whatever its case, spaces, punctuation or unit.

    >>> plain_title("Time (s)"), plain_title("Z₁"), plain_title("Team name:")
    ('seconds', 'z1', 'team')
    """
    plain = re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[\W_]", "", normalize("NFKC", title).lower())
    for pattern, meaning in _SYNONYMS.items():
        if match := re.fullmatch(pattern, plain):
            return match.expand(meaning)
    return plain


def team_header(source: Source) -> Header | None:
    """The line that names `team` among other columns, if there is one near the top."""
    for number, line in enumerate(source.text[:_LOOKED_AT].split("\n")[:_LINES_OF_TITLES], 1):
        if _OF_A_DOCUMENT.match(line):
            return None
        if "team" not in line.lower():
            continue
        for delimiter in _DELIMITERS:
            titles = list(map(plain_title, line.split(delimiter)))
            if "team" in titles and len(titles) > 1 and not line.startswith("# "):
                return Header(number, delimiter, titles)
    return None


def columns_under(header: Header, source: Source) -> Columns:
    first, *rows = split_cells(source, header.delimiter, first_line=header.line)
    for number, line in enumerate(source.lines[: header.line - 1], 1):
        if line.strip(_DELIMITERS + ' "') and not line.lower().startswith("sep="):
            note_title(source, number)
    titles = list(map(plain_title, first.cells))
    if "team" not in titles:
        raise source.error("a quotation mark here takes in several columns", header.line)
    return Columns(first, titles, [row for row in rows if row.cells != first.cells])


def split_cells(source: Source, delimiter: str, *, first_line: int = 1) -> list[Row]:
    lines = (line + "\n" for line in source.lines[first_line - 1 :])
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, number = [], first_line
    try:
        for cells in reader:
            if any(cell.count("\n") and delimiter in cell.partition("\n")[2] for cell in cells):
                raise source.error("a quotation mark here takes in the rows below it", number)
            rows.append(Row(number, [_TEXT_MARK.sub("", cell.strip()) for cell in cells]))
            number = first_line + reader.line_num
    except csv.Error as error:
        raise source.error(f"cannot split this row into cells: {error}", number) from None
    return [row for row in rows if any(row.cells)]
