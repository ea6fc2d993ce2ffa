"""The program of a robot that finds its board by itself: the tables of `hub/scanning.py`."""

from collections.abc import Mapping

from solver.robot.export.packing import write_numbers
from solver.robot.export.programs import ProgramWriter, Round
from solver.robot.scanning.scan import WINDOW_PITCHES, Scan
from solver.robot.steps import tidy

_CELLS_IN_A_DIGIT = 6


def scanning_program(
    writer: ProgramWriter, rounds: Mapping[int, tuple[Round, Scan]], remarks: list[str]
) -> str:
    """Return one program for these rounds, by their numbers. Their scans share one lap.

    A round's steps are those that follow its scan.
    """
    scans = [scan for _, scan in rounds.values()]
    lap, stops = scans[0].lap, sorted({scan.stop for scan in scans})
    digits = [
        (each.cells >> first) % 2**_CELLS_IN_A_DIGIT
        for each, _ in rounds.values()
        for first in writer.table.cells[::_CELLS_IN_A_DIGIT]
    ]
    data = {
        "WINDOW": tidy(WINDOW_PITCHES * writer.table.pitch_mm),
        "LAP": [(step.deg, step.mm) for step in lap.steps],
        "LOOKS": [(look.step, look.cells[0], look.cells[-1]) for look in lap.looks],
        "STOPS": list(map(tuple, stops)),
        "BOARD_STOPS": write_numbers((stops.index(scan.stop) for scan in scans), 2),
        "BOARD_CELLS": write_numbers(digits, 1),
        "BOARD_NUMBERS": list(rounds),
    }
    usage = (
        f"When the light is green, {writer.firmware.to_start}. The robot drives round the grid "
        "until it knows the board, shows it, and plays it."
    )
    played = [each for each, _ in rounds.values()]
    return writer.packed_rounds(played, remarks, main="scanning", usage=usage, data=data)
