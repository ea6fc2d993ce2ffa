"""Life 1.05: blocks of `.` and `*`, each under a `#P` line that places it."""

import re
from dataclasses import replace

from solver.core.errors import quoted
from solver.core.reading.source import Source
from solver.plugins.life.board import Cell
from solver.plugins.life.formats.boards.golly import pc_life_rule
from solver.plugins.life.formats.boards.pattern import Pattern, pattern_around

# Search programs leave the first line out.
_SIGN = re.compile(r"^ *+#(?:Life *+1\.05|P *+-?\d++\s++-?\d++ *+$)", re.IGNORECASE | re.MULTILINE)
_BLOCK = re.compile(r"#P(?:\s*+([-+]?\d{1,18})\s++([-+]?\d{1,18}))?", re.IGNORECASE)


def is_life105(source: Source) -> bool:
    return bool(_SIGN.search(source.text, 0, 100_000))


def read_life105(source: Source) -> Pattern:
    marks: dict[Cell, bool] = {}
    row = left = 0
    has_position = False
    for number, line in enumerate(map(str.strip, source.lines), 1):
        if line.upper().startswith("#P"):
            if not (block := _BLOCK.fullmatch(line)):
                raise source.error("a block's position should read '#P X Y'", number)
            if block[1]:
                row, left, has_position = int(block[2]), int(block[1]), True
        elif marks and line.lower().startswith("#life"):
            raise source.error("a second pattern starts here; keep one in a file", number)
        elif line and not line.startswith("#"):
            for col, mark in enumerate(line, left):
                if mark not in ".*":
                    raise source.error(f"{quoted(mark)} is not Life 1.05; expected . or *", number)
                marks[row, col] = mark == "*" or marks.get((row, col), False)
            row += 1
    if not marks:
        raise source.error("there is no board in it")
    pattern = pattern_around(marks, pc_life_rule(source))
    return pattern if has_position else replace(pattern, golly_position=None)
