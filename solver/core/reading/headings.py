"""Telling what stands around a table from its data: titles, headers and the labels of rows."""

import re
from collections.abc import Callable, Sequence

from solver.core.reading.matrices import Row
from solver.core.reading.source import Source

WORD = re.compile(r"[^\W\d_]{3,}")

_NOT_A_VALUE = {"nan", "inf", "null", "none", "true", "false", "ref", "value", "div", "num", "name"}
_EMPTY_CORNERS = ("", "Unnamed: 0")  # the second is what pandas calls the first on reading it back


def is_title(row: Row, width: int, is_cell: Callable[[str], bool]) -> bool:
    """Tell whether a row above the data is a title or a header, and not a damaged row."""
    cells = [cell for cell in row.cells if cell]
    if cells[-1].endswith(("=", ":")) and not is_cell(cells[0]):
        return True
    if is_cell(cells[0]) or cells[0].strip("#!/0").lower() in _NOT_A_VALUE:
        return False
    if len(cells) > 1 and _are_names(cells, is_cell):
        return True
    words = sum(_is_word(cell, is_cell) for cell in cells)
    values = sum(map(is_cell, cells))
    if len(cells) == 1:
        return words == 1
    return words > 0 and (not values or (len(cells) != width and values <= words + 1))


def label_columns(
    source: Source, header: Row, rows: Sequence[Row], is_cell: Callable[[str], bool]
) -> int:
    """Return how many leading columns hold labels, as pandas and R write them."""
    column = next(at for at, cell in enumerate(rows[0].cells) if cell)
    names = header.cells[: filled_width(header)]
    has_corner = len(names) > column + 1 and all(c in _EMPTY_CORNERS for c in names[: column + 1])
    names = names[column + 1 :] if has_corner else names
    if not all(names) or filled_width(rows[0]) > column + 1 + len(names):
        return 0
    labels = [row.cells[column] if len(row.cells) > column else "" for row in rows]
    if not all(labels):
        return 0
    is_numbered = (
        names[0] == labels[0] and len(names) > 1 and _is_numbering(names) and _is_numbering(labels)
    )
    if has_corner:
        is_named = is_title(header, 0, is_cell) and (len(names) > 1 or _is_numbering(labels))
        return column + 1 if is_numbered or is_named else 0
    if filled_width(rows[0]) != len(names) + 1 or not (is_numbered or _are_names(names, is_cell)):
        return 0
    # The corner is left out, so this may also be a title of that many words, or a short row.
    top, below = (source.lines[row.line - 1].rstrip() for row in (header, rows[0]))
    is_aligned = top.startswith(" " * len(labels[0])) and len(top) == len(below)
    if is_aligned or (top.startswith('"') and below.startswith('"') and below.count('"') == 2):
        return column + 1
    if not is_numbered and len(names) > 1 and len(labels) > 1 and _is_numbering(labels):
        raise source.error(
            "this may be a title, or a header above numbered rows; "
            "start a title with '# ', or leave the rows' numbers out",
            header.line,
        )
    return 0


def filled_width(row: Row) -> int:
    """Count the cells up to the last that is not blank. The row must have one."""
    return next(width for width in range(len(row.cells), 0, -1) if row.cells[width - 1])


def _are_names(cells: Sequence[str], is_cell: Callable[[str], bool]) -> bool:
    return len(set(cells)) == len(cells) and all(
        (cell[0].isalpha() or cell.startswith("[,")) and not is_cell(cell) for cell in cells
    )


def _is_numbering(cells: Sequence[str]) -> bool:
    """Tell whether the cells are consecutive numbers from 0 or 1."""
    first = int(cells[0] == "1")
    return all(cell == str(number) for number, cell in enumerate(cells, first))


def _is_word(text: str, is_cell: Callable[[str], bool]) -> bool:
    mostly_cells = 2 * sum(map(is_cell, text[:100])) > len(text[:100])
    return text.lstrip("#!=*([<")[:1].isalpha() and bool(WORD.search(text)) and not mostly_cells
