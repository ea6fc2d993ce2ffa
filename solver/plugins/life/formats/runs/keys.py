"""One run from its keys, whether those are a file's, a saved day's or a spreadsheet's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from solver.core.errors import InputError, argument, error_location, prefixing, warn
from solver.core.limits import MAX_ROUNDS
from solver.core.reading.documents import Fields, as_integer, as_list, as_text
from solver.core.reading.numbers import plural
from solver.plugins.life.board import Board
from solver.plugins.life.check import BoardCheck, check_board
from solver.plugins.life.competition.runs import Run
from solver.plugins.life.competition.stopwatch import format_seconds, may_be_minutes, parse_readings
from solver.plugins.life.formats.entries import Entry
from solver.plugins.life.formats.overrides import Overrides
from solver.plugins.life.formats.regulations import refuse_unlike, stated_in
from solver.plugins.life.regulations import Regulations
from solver.plugins.life.rule import read_rule
from solver.plugins.life.scoring import check_beeps, check_length, check_sizes, surplus_towers

RUN_KEYS = (
    *("kind", "team", "round", "board", "rule", "regulations"),
    *("observed", "correct", "seconds", "beeps"),
)

_AS_EXPECTED = "ok"
_BOARD_NUMBER = re.compile(r"(?:board ?)?([1-9]\d{0,5})(?:[.,]0+)?", re.IGNORECASE)


@dataclass(frozen=True)
class RunContext:
    """What is known beside a run's own keys. `stated` are the regulations of its whole file."""

    overrides: Overrides
    draw: Sequence[Entry] = ()
    stated: Mapping[str, Any] = field(default_factory=dict)


def run_from(
    fields: Fields, context: RunContext, *, file: str, place: str, tapped: bool = False
) -> Run:
    """A `tapped` run may have a tower too many: the referee's page warns of that, but saves it."""
    board, number = fields.get("board", partial(_start, draw=context.draw))
    check = check_board(board, regulations=_regulations(fields, board, context, place))
    expected, round_s = check.generations, check.regulations.round_s
    if "correct" in fields and "observed" in fields:
        raise fields.error("correct", "give it or `observed`, not both")
    observed: tuple[Board, ...] = ()
    counts = beeps = None
    if "correct" in fields:
        counts = fields.get("correct", partial(_counts, expected=expected))
    else:
        observed = fields.get("observed", partial(_observed, expected=expected))
    if (surplus := surplus_towers(board, observed)) and not tapped:
        cause = f"{surplus}; the board is not a legal start" if check.reasons else surplus
        raise InputError(cause, file=place)
    if "beeps" in fields:
        beeps = tuple(fields.get("beeps", lambda value: parse_readings(as_list(value), round_s)))
        with error_location(place):
            noun = "boards" if counts is None else "counts"
            check_beeps([float(time) for time in beeps], len(counts or observed), noun)
    run = Run(
        file=file,
        place=place,
        team=" ".join(fields.text("team", "").split()) or Path(file).stem,
        round=fields.get("round", _round) if "round" in fields else number,
        expected=expected,
        observed=observed,
        counts=counts,
        seconds=_seconds(fields, place, beeps or (), round_s),
        beeps=beeps,
        regulations=check.regulations,
    )
    warnings = tuple(filter(None, [*_board_doubts(check, context.draw), surplus, _overtime(run)]))
    for warning in warnings:
        warn(warning, file=place)
    return replace(run, warnings=warnings)


def _start(value: object, draw: Sequence[Entry]) -> tuple[Board, int | None]:
    """The board, and its number in the draw if it was given so."""
    if not (match := _BOARD_NUMBER.fullmatch(str(value).strip())):
        return _as_board(value), None
    number = int(match[1])
    if not draw:
        command = f"'solver life score' with {argument('draw', 'FILE')}"
        raise InputError(f"{number} is a board's number; name the draw to {command}")
    if number > len(draw):
        raise InputError(f"it is {number}, but {draw[0].file} has {plural(len(draw), 'board')}")
    return draw[number - 1].board, number


def _regulations(fields: Fields, board: Board, context: RunContext, place: str) -> Regulations:
    drawn = context.draw[0] if context.draw else None
    stated = {**(vars(drawn.regulations) if drawn else {}), **context.stated, **stated_in(fields)}
    if "rule" in fields:
        stated["rule"] = fields.get("rule", read_rule)
    regulations = context.overrides.settle({**stated, "size": board.size}, place)
    if drawn:
        refuse_unlike({drawn.file: drawn.regulations, place: regulations}, excused=["start"])
    return regulations


def _round(value: object) -> int:
    if not 1 <= (number := as_integer(value)) <= MAX_ROUNDS:
        raise InputError(f"rounds count from 1 to {MAX_ROUNDS}")
    return number


def _observed(value: object, expected: Sequence[Board]) -> tuple[Board, ...]:
    check_length(len(as_list(value)), len(expected) - 1)
    boards = []
    for generation, seen in enumerate(as_list(value), 1):
        with prefixing(f"generation {generation}: "):
            boards.append(expected[generation] if _is_ok(seen) else _as_board(seen))
    check_sizes(expected[0], boards)
    return tuple(boards)


def _counts(value: object, expected: Sequence[Board]) -> tuple[int, ...]:
    check_length(len(as_list(value)), len(expected) - 1, "counts")
    counts = []
    for generation, written in enumerate(as_list(value), 1):
        most = min(expected[0].towers, expected[generation].towers)
        with prefixing(f"generation {generation}: "):
            counts.append(count := most if _is_ok(written) else as_integer(written))
            if not 0 <= count <= most:
                raise InputError(f"it counts {count} towers, where 0 to {most} can be correct")
    return tuple(counts)


def _is_ok(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() == _AS_EXPECTED


def _as_board(value: object) -> Board:
    """A board in one string, as a list of rows, or as a matrix of cells."""
    rows = value if isinstance(value, list) else [value]
    return Board.parse("/".join(map(_as_row, rows)))


def _as_row(value: object) -> str:
    if isinstance(value, list):
        return "".join(map(as_text, value))
    if not isinstance(value, str):
        raise InputError('a board is text in quotes, such as "...../..#.#/.#.##/..##./..###"')
    return value


def _seconds(
    fields: Fields, place: str, beeps: Sequence[Decimal], round_s: float
) -> Decimal | None:
    """The time that ranks the run: the one given, or else that of the last beep that counts."""
    in_time = [time for time in beeps if float(time) <= round_s]
    if len(in_time) < len(beeps):
        late = f"no beep from generation {len(in_time) + 1} on counts"
        warn(f"the run took over {round_s} s: {late}", file=place)
    last = max(in_time, default=None)
    if "seconds" not in fields:
        return last
    written = fields.get("seconds", str)
    (seconds,) = fields.get("seconds", lambda value: parse_readings([value], round_s))
    if last is not None and seconds < last:
        beep = f"a beep came at {format_seconds(last)} s"
        warn(f"`seconds` is {format_seconds(seconds)}, but {beep}", file=place)
    elif may_be_minutes(written, round_s):
        warn(f"its time is taken for {written} seconds; write minutes as 3:32", file=place)
    return seconds


def _board_doubts(check: BoardCheck, draw: Sequence[Entry]) -> Iterator[str]:
    if not check.legal:
        yield f"the board is not a legal start: {'; '.join(check.reasons)}"
    if draw and all(check.board != each.board for each in draw):
        yield "the board is not one of the draw's"


def _overtime(run: Run) -> str | None:
    round_s = run.regulations.round_s
    if run.seconds is None or float(run.seconds) <= round_s:
        return None
    if run.beeps is not None:
        return f"the run took over {round_s} s, which is longer than the round"
    return (
        f"the run took over {round_s} s, yet every board is counted; "
        "give `beeps`, or leave out the boards that were signalled late"
    )
