"""The sweep's inner loop, compiled for long plans."""

from typing import Any

from numpy.typing import NDArray

from solver.core import machine_code

Array = NDArray[Any]


def apply(
    values: Array, widths: Array, starts: Array, stops: Array, amounts: Array, gains: Array
) -> None:
    loop = machine_code.load(_apply_changes, (*["int64*"] * 6, "int64"))
    loop(values, widths, starts, stops, amounts, gains, len(gains))


def _apply_changes(
    values: Array, widths: Array, starts: Array, stops: Array, amounts: Array, gains: Array, n: int
) -> None:
    """Every array is a bare pointer."""
    for i in range(n):
        start, amount, gain = starts[i], amounts[i], 0
        for offset in range(stops[i] - start):
            k = start + offset
            value, width = values[k], widths[k]
            gain += (width if value == 0 else 0) - (width if value == -amount else 0)
            values[k] = value + amount
        gains[i] = gain
