"""Life 1.06: a line `X Y` for each live cell."""

import re

from solver.core.errors import quoted
from solver.core.reading.source import Source
from solver.plugins.life.formats.boards.golly import pc_life_rule
from solver.plugins.life.formats.boards.pattern import Pattern, pattern_around

_SIGN = re.compile(r"^ *+#Life *+1\.06", re.IGNORECASE | re.MULTILINE)
_CELL = re.compile(r"([-+]?\d{1,18})\s++([-+]?\d{1,18})", re.ASCII)


def is_life106(source: Source) -> bool:
    if source.suffix in (".lif", ".life") and _CELL.fullmatch(source.lines[-1].strip()):
        return True
    return bool(_SIGN.search(source.text, 0, 100_000))


def read_life106(source: Source) -> Pattern:
    marks = {}
    for number, line in enumerate(map(str.strip, source.lines), 1):
        if cell := _CELL.fullmatch(line):
            marks[int(cell[2]), int(cell[1])] = True
        elif marks and _SIGN.match(line):
            raise source.error("a second pattern starts here; keep one in a file", number)
        elif line and not line.startswith("#"):
            raise source.error(f"{quoted(line)} is not Life 1.06; expected 'X Y'", number)
    return pattern_around(marks, pc_life_rule(source))
