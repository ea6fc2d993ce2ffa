"""The abelian sandpile. NumPy and the engine load only when a pile is solved."""

from __future__ import annotations

from operator import methodcaller
from typing import TYPE_CHECKING

from solver.core.protocol import Option, Plugin
from solver.plugins.sandpile.commands import SHAPE, app, read_puzzle
from solver.plugins.sandpile.recognition import recognise

if TYPE_CHECKING:
    from solver.plugins.sandpile import reports
    from solver.plugins.sandpile.graphs import reports as graph_reports

    Puzzle = reports.GridPuzzle | graph_reports.GraphPuzzle
    Report = reports.GridReport | graph_reports.GraphReport


PLUGIN: Plugin[Puzzle, Report] = Plugin(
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
        Option("trace", "Show every step, from the start to the stable grid."),
        Option("odometer", "Show how often each cell or vertex toppled."),
    ],
    commands=app,
)
