"""A scan as it stands in a plan file."""

from collections.abc import Sequence

from solver.core.errors import InputError
from solver.core.reading.documents import Fields, as_integer, as_list
from solver.core.reading.source import Source
from solver.robot.documents import step_to_json, steps_from
from solver.robot.scanning.scan import Lap, LapStop, Look, Scan
from solver.robot.steps import Step, tidy
from solver.robot.table import Table

KEYS = ("steps", "remaining", "lap", "looks")
_LOOK_KEYS = ("step", "mm", "cells")


def scan_to_json(scan: Scan, table: Table) -> dict[str, object]:
    """Return a scan's keys. Steps are numbered from 1, and a cell is its row and column."""
    return {
        "steps": scan.steps,
        "remaining": list(scan.remaining),
        "lap": list(map(step_to_json, scan.lap.steps)),
        "looks": [
            {
                "step": look.step + 1,
                "mm": look.mm,
                "cells": [list(divmod(cell, table.cols)) for cell in look.cells],
            }
            for look in scan.lap.looks
        ],
    }


def scan_from(fields: Fields, source: Source, table: Table, plan_steps: Sequence[Step]) -> Scan:
    """Read a scan, and check that it is how the plan with these steps begins."""
    steps = fields.get("lap", steps_from)
    if any(step.op not in ("straight", "turn") for step in steps):
        raise fields.error("lap", "it may only have straights and turns")
    looks = fields.items(
        "looks",
        lambda data: _look(Fields(data, source, _LOOK_KEYS, prefix="scan.looks."), table, steps),
    )
    if looks != sorted(looks, key=lambda look: (look.step, abs(look.mm))):
        raise fields.error("looks", "they must be in the order in which the lap passes them")
    remaining = fields.items("remaining", as_integer)
    if not 1 <= len(remaining) <= len(looks):
        raise fields.error("remaining", "it must have a number for each look that is taken")

    lap, last = Lap(steps, tuple(looks)), fields.integer("steps") - 1
    if not looks[len(remaining) - 1].step <= last < min(len(steps), len(plan_steps)):
        raise fields.error("steps", "it must count the plan's steps up to where the scan ends")
    stop = LapStop(last, plan_steps[last].mm, len(remaining))
    on_the_lap = stop.mm * steps[last].mm > 0 and abs(stop.mm) <= abs(steps[last].mm)
    if not on_the_lap or lap.steps_to(stop) != tuple(plan_steps[: last + 1]):
        raise fields.error("steps", f"the plan's first {last + 1} steps do not follow the lap")
    return Scan(lap, stop, tuple(remaining))


def _look(fields: Fields, table: Table, lap: Sequence[Step]) -> Look:
    def cell(value: object) -> int:
        match list(map(as_integer, as_list(value))):
            case [row, col] if 0 <= row < table.rows and 0 <= col < table.cols:
                return row * table.cols + col
        raise InputError("each must be the [row, column] of a cell of the table")

    step, cells = fields.integer("step") - 1, fields.items("cells", cell)
    if not (0 <= step < len(lap) and lap[step].mm):
        raise fields.error("step", "it must be the number of one of the lap's straights")
    if len(cells) not in (1, 2):
        raise fields.error("cells", "a look is at one cell or two")
    return Look(step, tidy(fields.number("mm")), tuple(cells))
