"""Several referees' records as one day, and what looks amiss when they are put together."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from unicodedata import normalize

from solver.core.errors import InputError, quoted, warn
from solver.core.reading.numbers import plural
from solver.plugins.life.competition.runs import Day, Run, team_key
from solver.plugins.life.competition.stopwatch import format_clock

_STROKED = str.maketrans("łøđ", "lod")  # Unicode does not part these from their strokes


def merged(days: Sequence[Day]) -> Day:
    """A team's round that is recorded twice counts once, or is refused if the records differ."""
    runs = [run for day in days for run in day.runs]
    kept = [run for run in runs if run.round is None]
    numbered = [run for run in runs if run.round is not None]
    copies, conflicts = defaultdict(list), []
    for first, *others in grouped(numbered, lambda run: (team_key(run.team), run.round)):
        kept.append(first)
        for other in others:
            if _outcome(other) == _outcome(first):
                copies[other.file, first.file].append(_title(other))
            else:
                conflicts.append(
                    f"{_title(first)} is recorded twice: {_spell(first)}, and {_spell(other)}"
                )
    if conflicts:
        raise InputError("\n".join(conflicts) + "; take one out, or mend its team or round")
    for (file, original), titles in copies.items():
        where = "it has twice" if file == original else f"{original} has too"
        repeats = f"{plural(len(titles), 'run')} that {where}"
        warn(f"{repeats}, alike and so counted once: {', '.join(titles)}", file=file)
    _note_unequal_boards(kept)
    title = next((day.title for day in days if day.title), "")
    teams = {team_key(team): team for day in days for team in day.teams}
    return Day(kept, title, list(teams.values()))


def by_team(day: Day) -> list[dict[int, Run]]:
    """Each team's runs by their rounds. Those with no round take the free ones, in order."""
    teams = grouped(day.runs, lambda run: team_key(run.team))
    for alike in grouped([runs[0] for runs in teams], lambda run: _letters(run.team)):
        if len(alike) > 1:
            names = " and ".join(quoted(run.team) for run in alike)
            warn(f"{names} are ranked as different teams; if they are one, spell them alike")
    played = {team_key(run.team) for run in day.runs}
    if absent := [team for team in day.teams if team_key(team) not in played]:
        warn(f"these teams have no run, and so no rank: {', '.join(absent)}")
    return [_in_rounds(runs) for runs in teams]


def grouped(runs: Iterable[Run], key: Callable[[Run], Hashable]) -> list[list[Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[key(run)].append(run)
    return list(groups.values())


def _in_rounds(runs: Sequence[Run]) -> dict[int, Run]:
    rounds = {run.round: run for run in runs if run.round is not None}
    first_on = {run.expected[0]: run for run in rounds.values()}
    number = 1
    for run in runs:
        if run.round is None:
            while number in rounds:
                number += 1
            if (twin := first_on.setdefault(run.expected[0], run)) is not run:
                doubt = f"it may be the round of {twin.place} again; give each its `round`"
                warn(doubt, file=run.place)
                run = replace(run, warnings=(*run.warnings, doubt))
            rounds[number] = run
    return dict(sorted(rounds.items()))


def _note_unequal_boards(runs: Sequence[Run]) -> None:
    for rivals in grouped(runs, lambda run: run.round):
        if len(best := sorted({run.max_score for run in rivals})) > 1:
            boards = f"the boards of round {rivals[0].round}" if rivals[0].round else "the boards"
            warn(f"{boards} are not equal: their best scores run from {best[0]} to {best[-1]}")


def _outcome(run: Run) -> Hashable:
    return run.expected[0], run.score.correct, run.seconds


def _title(run: Run) -> str:
    return f"round {run.round} of {quoted(run.team)}"


def _spell(run: Run) -> str:
    time = "" if run.seconds is None else f" in {format_clock(run.seconds)}"
    return f"{run.score.total} points{time} on {run.expected[0]} ({run.place})"


def _letters(name: str) -> str:
    """A name without its accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", normalize("NFKD", name.lower().translate(_STROKED))) or name
