"""The peer: shapely's validity test and buffer, on both parts of a plan."""

import sys
from pathlib import Path

import numpy as np
import shapely

UNITS = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])


def cells(directions, metres):
    polygon = shapely.Polygon(np.cumsum(UNITS[directions] * np.array(metres)[:, None], axis=0))
    assert polygon.is_valid
    return round(polygon.buffer(0.5, join_style="mitre").area)


if __name__ == "__main__":
    words = Path(sys.argv[1]).read_text(encoding="utf-8").split()
    print(cells(list(map("RDLU".index, words[::3])), list(map(int, words[1::3]))))
    colours = np.array([int(word[2:8], 16) for word in words[2::3]])
    print(cells(colours % 16, colours // 16))
