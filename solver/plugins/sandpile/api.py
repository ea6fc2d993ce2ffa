"""The sandpile's public functions. A grid comes back in the form that it went in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Generic, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from solver.core.errors import InputError, quoted
from solver.core.short_repr import short_repr
from solver.plugins.sandpile import arrays, engine, group, steps

Grid = TypeVar("Grid")
Rows = Sequence[Sequence[int]]
AnyGrid = Rows | NDArray[Any]


@dataclass(frozen=True)
class Sandpile(Generic[Grid]):
    """A stable grid, and what it took to get there. An array in it is read-only."""

    grid: Grid
    topplings: int
    lost: int
    """The grains that fell off the edge."""
    odometer: Grid | None = None
    """How often each cell toppled, if that was asked for."""

    __repr__ = short_repr

    def _repr_png_(self) -> bytes:
        from solver.plugins.sandpile.pictures import preview

        grid = np.asarray(self.grid).clip(0, 255).astype(np.uint8)
        return preview(grid.reshape(vars(self).get("_shape", np.atleast_2d(grid).shape)))


@overload
def stabilise(
    grid: NDArray[Any], *, shape: tuple[int, int] | None = None, odometer: bool = False
) -> Sandpile[NDArray[Any]]: ...
@overload
def stabilise(grid: Rows, *, odometer: bool = False) -> Sandpile[list[list[int]]]: ...
@overload
def stabilise(
    grid: Sequence[int], *, shape: tuple[int, int], odometer: bool = False
) -> Sandpile[list[int]]: ...
def stabilise(
    grid: Any, *, shape: tuple[int, int] | None = None, odometer: bool = False
) -> Sandpile[Any]:
    """Topple nested lists, an array, or a flat list with a `shape`. The input is not changed.

    >>> stabilise([[4, 5], [2, 3]])
    Sandpile(grid=[[2, 3], [0, 1]], topplings=4, lost=8, odometer=None)
    """
    return _like(grid, engine.stabilise(arrays.as_grid(grid, shape), with_odometer=odometer))


@overload
def sandpile_sum(first: NDArray[Any], second: AnyGrid) -> Sandpile[NDArray[Any]]: ...
@overload
def sandpile_sum(first: Rows, second: AnyGrid) -> Sandpile[list[list[int]]]: ...
def sandpile_sum(first: AnyGrid, second: AnyGrid) -> Sandpile[Any]:
    """Add two grids cell by cell, and topple. The result has the form of the first."""
    return _like(
        first, engine.stabilise(arrays.add_grids(arrays.as_grid(first), arrays.as_grid(second)))
    )


@overload
def sandpile_steps(grid: NDArray[Any]) -> Iterator[NDArray[Any]]: ...
@overload
def sandpile_steps(grid: Rows) -> Iterator[list[list[int]]]: ...
def sandpile_steps(grid: AnyGrid) -> Iterator[Any]:
    """The grid, and then each step in which every cell topples as often as its grains allow."""
    return (_in_form_of(grid, step) for step in steps.all_steps(arrays.as_grid(grid).copy()))


def sandpile_pile(grains: int) -> Sandpile[NDArray[np.int64]]:
    """One pile toppled on an unbounded grid, and cropped to its grains."""
    stable = engine.pile(_at_least(0, grains, "grains"))
    return Sandpile(_frozen(stable.grid, np.dtype(np.int64)), stable.topplings, stable.lost)


def sandpile_identity(rows: int, cols: int) -> NDArray[np.int64]:
    """The recurrent pile that changes no other when added to it."""
    return _frozen(engine.identity(*_size(rows, cols)), np.dtype(np.int64))


def sandpile_order(rows: int, cols: int) -> int:
    """The number of recurrent piles: the order of the sandpile group."""
    return group.order(*_size(rows, cols))


def is_recurrent(grid: AnyGrid) -> bool:
    """Whether a pile belongs to the sandpile group. An unstable one does not."""
    return group.is_recurrent(arrays.as_grid(grid))


def _size(rows: int, cols: int) -> tuple[int, int]:
    return _at_least(1, rows, "rows"), _at_least(1, cols, "cols")


def _at_least(least: int, value: object, name: str) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number from {least}, not {quoted(value)}")
    return int(value)


def _like(model: Any, stable: engine.GridResult) -> Sandpile[Any]:
    odometer = None if stable.odometer is None else _in_form_of(model, stable.odometer)
    pile = Sandpile(_in_form_of(model, stable.grid), stable.topplings, stable.lost, odometer)
    vars(pile)["_shape"] = stable.grid.shape  # for the picture of a flat list
    return pile


def _in_form_of(model: Any, grid: NDArray[Any]) -> Any:
    if isinstance(model, np.ndarray):
        return _frozen(grid.reshape(model.shape), arrays.dtype_for(grid, model.dtype))
    return grid.reshape(np.shape(model)).tolist()


def _frozen(grid: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    copy = np.array(grid, dtype, order="C")
    copy.flags.writeable = False
    return copy
