"""Finding whether a closed trench meets itself, in O(n log n) time and with no loop over its steps.

Join the steps that carry straight on into *runs*. If none then doubles back, horizontal and
vertical runs alternate, and each of the n corners is a horizontal and a vertical run that touch.
Any other meeting adds such a pair: even where two horizontal runs overlap, the vertical run at the
end of one stands on the other. So it is enough to count the pairs.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# The events of a sweep from left to right, in the order that they take at one x.
_OPEN, _TOP, _BOTTOM, _CLOSE = range(4)


def meets_itself(x: Array, y: Array) -> bool:
    """Tell whether the trench touches or crosses itself.

    `x` and `y` hold the start of each step, and then the end of the last.
    """
    heading = (x[1:] > x[:-1]) + 2 * (y[1:] > y[:-1]) + 3 * (x[1:] < x[:-1]) + 4 * (y[1:] < y[:-1])
    moving = np.flatnonzero(heading)
    turn = (heading[moving] - np.roll(heading[moving], 1)) % 4
    if (turn == 2).any():
        return True
    corners = moving[turn != 0]
    if heading[corners[0]] % 2 == 0:
        corners = np.roll(corners, 1)  # so that the first run is horizontal
    columns, rows = _ranks(x[corners[1::2]]), _ranks(y[corners[1::2]])
    if rows.max() > columns.max():  # the count takes one pass for each bit of a row
        columns, rows = np.roll(rows, -1), columns
    return _touching_pairs(columns, rows) > len(corners)


def _ranks(values: Array) -> Array:
    return np.unique(values, return_inverse=True)[1].astype(np.int32)


def _touching_pairs(columns: Array, rows: Array) -> int:
    """Count the pairs of a horizontal and a vertical run that touch.

    Horizontal run i is on `rows[i]` and ends at `columns[i]`, where vertical run i begins. In a
    sweep from left to right, a vertical run touches the open horizontal runs above its bottom, less
    those above its top. "Above" is decided by the highest bit in which two rows differ, so each bit
    takes one pass, over events that are grouped by their higher bits. A group closes every run that
    it opens, so one running sum serves all the groups.
    """
    before, after = np.roll(columns, 1), np.roll(rows, -1)
    event_columns = [np.minimum(before, columns), columns, columns, np.maximum(before, columns)]
    event_rows = [rows, np.minimum(rows, after), np.maximum(rows, after) + 1, rows]
    kinds = np.repeat(np.array([_OPEN, _TOP, _BOTTOM, _CLOSE], np.int32), len(rows))
    # An event is its column, its kind and its row in one integer, so that a plain sort orders it.
    when = (np.concatenate(event_columns) << 2 | kinds).astype(np.int64)
    events = np.sort(when << 32 | np.concatenate(event_rows) << 2 | kinds).astype(np.int32)

    pairs = 0
    for bit in reversed(range((int(rows.max()) + 1).bit_length())):
        lower = events & (4 << bit) != 0
        upper = ~lower
        kind = (events & 3).astype(np.uint8)
        opened = ((kind == _OPEN) & upper).view(np.int8) - ((kind == _CLOSE) & upper).view(np.int8)
        sign = ((kind == _BOTTOM) & lower).view(np.int8) - ((kind == _TOP) & lower).view(np.int8)
        pairs += int((np.cumsum(opened, dtype=np.int32) * sign).sum(dtype=np.int64))
        events = np.concatenate([events.compress(upper), events.compress(lower)])
    return pairs
