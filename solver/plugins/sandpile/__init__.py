"""The abelian sandpile. NumPy and the engines load only when a pile is solved."""

from __future__ import annotations

from operator import methodcaller
from typing import TYPE_CHECKING

from solver.core.output import TEXT
from solver.core.protocol import BuiltInPlugin, Option
from solver.plugins.sandpile.commands import SHAPE, SINK, app, check_options, read_puzzle
from solver.plugins.sandpile.recognition import is_guess, is_npy, recognise

if TYPE_CHECKING:
    from solver.plugins.sandpile.graphs.reports import GraphPuzzle, GraphReport
    from solver.plugins.sandpile.reports import GridPuzzle, GridReport

PLUGIN: BuiltInPlugin[GridPuzzle | GraphPuzzle, GridReport | GraphReport] = BuiltInPlugin(
    name="sandpile",
    summary="Topple grains on a grid or a graph until they are stable",
    recognise=recognise,
    parse=lambda source, request: read_puzzle(source, request.options),
    solve=lambda puzzle, request: puzzle.solve(request),
    render=lambda report: report.render(),
    to_json=lambda report: report.to_json(),
    pictures={suffix: methodcaller("picture", suffix) for suffix in (".png", ".gif", ".svg")},
    options=[
        SHAPE,
        SINK,
        Option("trace", "Show every step, from the start to the stable grid."),
        Option("odometer", "Show how often each cell or vertex toppled."),
    ],
    commands=app,
    guesses=is_guess,
    output_suffixes=lambda source: (".npy", *TEXT) if is_npy(source) else TEXT,
    check_options=check_options,
)
