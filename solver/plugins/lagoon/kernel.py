"""The sweep's inner loop, compiled for long plans."""

from typing import Any

from numpy.typing import NDArray

from solver.core.compiled import kernel

Array = NDArray[Any]


@kernel
def apply(
    values: Array, widths: Array, starts: Array, stops: Array, amounts: Array, gains: Array
) -> None:
    for i in range(len(gains)):
        stretch, width = values[starts[i] : stops[i]], widths[starts[i] : stops[i]]
        amount, gain = amounts[i], 0
        for k in range(len(stretch)):
            gain += (width[k] if stretch[k] == 0 else 0) - (
                width[k] if stretch[k] == -amount else 0
            )
            stretch[k] += amount
        gains[i] = gain
