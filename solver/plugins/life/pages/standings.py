"""The standings as a page to print or project."""

from solver.plugins.life.competition.rankings import standings_footnotes
from solver.plugins.life.competition.standings import Standings
from solver.plugins.life.competition.stopwatch import format_clock
from solver.plugins.life.pages.render import render

# Roughly, for sizing the type so that the page fits a projector.
_LETTERS_IN_A_NAME_LINE = 45
_LETTERS_IN_A_NOTE_LINE = 100


def standings_page(standings: Standings, *, title: str) -> str:
    times = [place.holder.result.seconds or 0 for place in standings.places]
    notes = standings_footnotes(standings)
    lines = sum(1 + len(place.holder.name) // _LETTERS_IN_A_NAME_LINE for place in standings.places)
    lines += sum(1 + len(note) // _LETTERS_IN_A_NOTE_LINE for note in notes)
    return render(
        "standings.html",
        title=title or "Standings",
        standings=standings,
        rounds=standings.rounds,
        notes=notes,
        lines=lines,
        tenths=any(time % 1 for time in times),
        format_clock=format_clock,
    )
