"""A spreadsheet of the day, with a row for each run."""

import re
from collections.abc import Mapping, Sequence

from solver.core.errors import InputError, error_location, quoted, warn
from solver.core.limits import MAX_RUNS, check_limit
from solver.core.reading.documents import Fields, as_integer, read_json
from solver.core.reading.matrices import Row
from solver.core.reading.source import Source, text_source
from solver.plugins.life.competition.runs import Run
from solver.plugins.life.formats.runs.columns import RESULT_COLUMNS, Columns, Header, columns_under
from solver.plugins.life.formats.runs.keys import RUN_KEYS, RunContext, run_from

_LISTS = ("observed", "correct", "beeps")
_SINGLES = ("team", "round", "board", "rule", "regulations", "seconds", "score")
_OF_OUR_RANKING = ("rank", "tied", "file", "warnings")
_BLANKS = ("", "-", "–", "—")
_LINES_NAMED = 20


def sheet_runs(header: Header, source: Source, context: RunContext) -> list[Run]:
    table = columns_under(header, source)
    keys = _keys(table, source)
    with error_location(source.name):
        check_limit(len(table.rows), MAX_RUNS, "runs")
    # A spreadsheet saves rows of one length, so even a blank cell past that is a stray one.
    width = max(len(keys), min((len(row.cells) for row in table.rows), default=0))
    runs, faults = [], {}
    for row in table.rows:
        try:
            if len(row.cells) > width or any(row.cells[len(keys) :]):
                raise source.error(
                    "it has more cells than the header; is there a stray comma?", row.line
                )
            if run := _run(row, keys, source, context):
                runs.append(run)
        except InputError as error:
            faults[row.line] = error
    if faults:
        first, *others = faults
        if others:
            faults[first].cause += f"\nthere are faults further on too, {_on_lines(others)}"
        raise faults[first]
    counted = sum(bool(re.fullmatch(r"z\d+", key)) for key in keys)
    if runs and 0 < counted < (generations := runs[0].regulations.generations):
        warn(f"it has counts for only {counted} of {generations} generations", file=source.name)
    return runs


def _keys(table: Columns, source: Source) -> list[str]:
    """Each column's key, or nothing for a column that says nothing of the run."""
    keys, unknown = [], []
    for written, key in zip(table.header.cells, table.titles, strict=True):
        known = key in _LISTS + _SINGLES or re.fullmatch(r"[zt]\d+", key)
        if known and key in keys:
            raise source.error(f"two columns give {quoted(key)}", table.header.line)
        if written and not known and key not in _OF_OUR_RANKING:
            unknown.append(quoted(written))
        keys.append(key if known else "")
    if "board" not in keys:
        raise source.error("it has no column 'board', for the board or its number in the draw")
    if not RESULT_COLUMNS & {*keys}:
        raise source.error(
            "it has no columns z1, z2 and so on, for the correct towers at each beep"
        )
    for letter, key in (("z", "correct"), ("t", "beeps")):
        if key in keys and f"{letter}1" in keys:
            raise source.error(f"give the column '{key}' or '{letter}1', not both")
    if unknown:
        warn(f"these columns are not read: {', '.join(unknown)}", file=source.name)
    return keys


def _run(row: Row, keys: Sequence[str], source: Source, context: RunContext) -> Run | None:
    place = f"{source.name}, line {row.line}"
    cells = {key: cell for key, cell in zip(keys, row.cells, strict=False) if cell not in _BLANKS}
    cells.pop("", None)
    if cells.keys() <= {"team", "round", "board", "rule", "regulations", "score"}:
        warn("it has no time and no count, so it is taken for a round not played", file=place)
        return None
    with error_location(place):
        fields = Fields(_record(cells), text_source(place, ""), (*RUN_KEYS, "score"))
    run = run_from(fields, context, file=source.name, place=place)
    if "score" in fields and fields.get("score", as_integer) != run.score.total:
        warn(f"its score is {run.score.total}, not the {cells['score']} written", file=place)
    return run


def _record(cells: Mapping[str, str]) -> dict[str, object]:
    """A row's cells as the keys of a run file."""
    if "team" not in cells:
        raise InputError("the team is missing; name it in every row")
    record: dict[str, object] = {key: cells[key] for key in _SINGLES if key in cells}
    if "seconds" in cells:
        record["seconds"] = _with_lost_zeros(cells["seconds"])
    if "regulations" in cells:
        record["regulations"] = read_json(text_source("", cells["regulations"]))
    if "observed" in cells:
        record["observed"] = _items(cells["observed"])
    counts = _items(cells.get("correct", "")) or _numbered(cells, "z")
    if counts or "observed" not in cells:
        record["correct"] = counts
    if times := _items(cells.get("beeps", "")) or _numbered(cells, "t"):
        record["beeps"] = list(map(_with_lost_zeros, times))
    return record


def _items(cell: str) -> list[str]:
    """A list in one cell. Beside spaces or semicolons, a comma within a number is its point."""
    bare = cell.strip("[] ")
    gaps = r",?[\s;]+" if re.search(r"[\s;]", bare) else ","
    return [item.strip("\"'") for item in re.split(gaps, bare) if item]


def _numbered(cells: Mapping[str, str], letter: str) -> list[str]:
    """The cells of z1, z2 and so on. They may end early, but have no gap."""
    numbers = sorted(int(key[1:]) for key in cells if re.fullmatch(rf"{letter}\d+", key))
    for wanted, number in enumerate(numbers, 1):
        if number != wanted:
            raise InputError(f"{letter}{wanted} is blank, but {letter}{number} is not")
    return [cells[f"{letter}{number}"] for number in numbers]


def _with_lost_zeros(time: str) -> str:
    """A spreadsheet saves 4.00 as 4."""
    return f"{time}.00" if time.isdigit() else time


def _on_lines(numbers: Sequence[int]) -> str:
    named = ", ".join(map(str, numbers[:_LINES_NAMED]))
    if len(numbers) > _LINES_NAMED:
        named += f" and {len(numbers) - _LINES_NAMED} more"
    return f"on line {named}" if len(numbers) == 1 else f"on lines {named}"
