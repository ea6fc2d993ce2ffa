"""Life's hooks: what `solve` does with each kind of Life file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from solver.core.errors import InputError, argument
from solver.core.limits import MAX_DOCUMENT_BYTES
from solver.core.protocol import Answer, Fit, Plugin, Request
from solver.core.reading.source import Source
from solver.plugins.life.commands import census, results, score
from solver.plugins.life.commands.inputs import Inputs
from solver.plugins.life.commands.options import AT, REGULATIONS, RULE, SIZE
from solver.plugins.life.formats.boards.reader import board_fit
from solver.plugins.life.formats.entries import entries_in
from solver.plugins.life.formats.kinds import Kind, kind_of, names_life
from solver.plugins.life.formats.regulations import parse_regulations
from solver.plugins.life.formats.searches import read_search
from solver.robot.simulator.imperfections import parse_imperfections

_PLACING = (SIZE, RULE, AT)
_FOR_SEARCHES_ONLY = {"dimacs", "format", "count", "proof"}


class Reply(Protocol):
    def render(self) -> Iterable[str]: ...

    def to_json(self) -> Mapping[str, object]: ...


@dataclass(frozen=True)
class Puzzle:
    """A file's kind, and what that kind's reader made of it."""

    kind: Kind
    content: Any


def recognise(source: Source) -> Fit:
    if len(source.data) > MAX_DOCUMENT_BYTES:
        return Fit.NO
    match kind_of(source):
        case Kind.BOARD:
            return board_fit(source)
        case Kind.SEARCH:
            return Fit.YES if names_life(source) else Fit.DAMAGED
        case Kind.FOREIGN:
            return Fit.DAMAGED if names_life(source) else Fit.NO
    return Fit.YES


def parse(source: Source, request: Request) -> Puzzle:
    inputs = Inputs(request.options)
    match kind := kind_of(source):
        case Kind.BOARD | Kind.LIST | Kind.DRAW | Kind.PLANS:
            return Puzzle(kind, entries_in(source, inputs.overrides))
        case Kind.SEARCH:
            if given := [each.name for each in _PLACING if each.name in request.options]:
                raise source.error(
                    f"{argument(given[0])} is for boards; a search file holds its own settings"
                )
            return Puzzle(kind, read_search(source, inputs.regulations))
        case Kind.RUNS:
            return Puzzle(kind, score.day_in(source, request.options))
        case Kind.PROFILE:
            from solver.plugins.life.formats.plans import profile_in

            return Puzzle(kind, profile_in(source, inputs.regulations))
        case Kind.REGULATIONS:
            return Puzzle(kind, parse_regulations(source))
        case Kind.ERRORS:
            return Puzzle(kind, parse_imperfections(source))
    raise source.error(f"this is {kind.noun}; {kind.advice}")


def solve(puzzle: Puzzle, request: Request) -> Answer[Reply]:
    if puzzle.kind is Kind.SEARCH:
        return census.answer_search(puzzle.content, request)
    if given := sorted(request.options.keys() & _FOR_SEARCHES_ONLY):
        raise InputError(f"{argument(given[0])} is for search files, and this is none")
    match puzzle.kind:
        case Kind.PLANS:
            return results.together(results.replayed(puzzle.content), "replays")
        case Kind.RUNS:
            return score.scored(puzzle.content)
        case Kind.PROFILE:
            return results.sound_profile(puzzle.content)
        case Kind.REGULATIONS:
            return results.sound_regulations(puzzle.content)
        case Kind.ERRORS:
            return results.sound_errors(puzzle.content)
    return results.together(list(map(results.checked, puzzle.content)), "checks")


HOOKS: Plugin[Puzzle, Reply] = Plugin(
    name="life",
    summary="Life with towers: check a board, or search for boards",
    recognise=recognise,
    parse=parse,
    solve=solve,
    render=lambda result: result.render(),
    to_json=lambda result: result.to_json(),
    options=(*_PLACING, REGULATIONS, *census.OPTIONS.values()),
)
