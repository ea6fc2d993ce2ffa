"""Files of runs: one run, a day that the referee's page saved, or a spreadsheet."""

import re
from dataclasses import replace

from solver.core.errors import InputError, error_location
from solver.core.limits import MAX_BOARD_BYTES, MAX_DOCUMENT_BYTES, MAX_RUNS, check_limit
from solver.core.reading.documents import (
    Fields,
    as_list,
    as_text,
    normalise_key,
    read_json,
    read_toml,
)
from solver.core.reading.source import Source, text_source
from solver.plugins.life.competition.runs import Day, Run
from solver.plugins.life.formats.kinds import Kind, is_json, kind_of
from solver.plugins.life.formats.regulations import stated_in
from solver.plugins.life.formats.runs.columns import team_header
from solver.plugins.life.formats.runs.keys import RUN_KEYS, RunContext, run_from
from solver.plugins.life.formats.runs.sheets import sheet_runs
from solver.plugins.life.regulations import COMPETITION

_DAY_KEYS = ("kind", "title", "regulations", "teams", "runs")
NEVER_RUNS = (Kind.DRAW, Kind.PLANS, Kind.REGULATIONS, Kind.PROFILE, Kind.CHECKPOINT)
# TOML has no bare `3:32` or `212,5`, but people type them. Strings and comments match first,
# so that they are left alone.
_BARE_TIME = re.compile(
    r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|[“„][^”“\n]*+[”“]?|\#.*"""
    r"|(?P<clock>(?<![\w:.])\d++(?::\d++)++(?:\.\d++)?)"
    r"|(?P<key>^[ \t]*+seconds[ \t]*+=[ \t]*+)(?P<typed>\d[^#\n\"\\]*+)",
    re.MULTILINE | re.IGNORECASE,
)


def read_runs(source: Source, context: RunContext) -> Day:
    with error_location(source.name):
        check_limit(len(source.data), MAX_DOCUMENT_BYTES, "bytes in a file of runs")
    if source.text.lstrip()[:15].lower() == "<!doctype html>":
        raise source.error("this is a page; give the file that its 'Save the day' button makes")
    if header := team_header(source):
        return Day(sheet_runs(header, source, context))
    kind = kind_of(source)
    if kind in NEVER_RUNS or (is_json(source) and kind is not Kind.RUNS):
        raise kind.misplaced(source, Kind.RUNS.noun)
    if kind is not Kind.RUNS and source.suffix in (".csv", ".tsv"):
        raise source.error("a spreadsheet of runs has the columns team, board, seconds, z1, z2…")
    document = read_json(source) if is_json(source) else read_toml(_with_times_quoted(source))
    keys = {normalise_key(key): value for key, value in document.items()}
    if "runs" in keys or keys.get("kind") == "life-day":
        return _day(Fields(document, source, _DAY_KEYS), source, context)
    fields = Fields(document, source, RUN_KEYS)
    return Day([run_from(fields, context, file=source.name, place=source.name)])


def _day(fields: Fields, source: Source, context: RunContext) -> Day:
    """A day states every regulation: those that it does not record are the usual ones."""
    context = replace(context, stated=vars(COMPETITION) | stated_in(fields))
    records = fields.get("runs", as_list)
    with fields.error_location("runs"):
        check_limit(len(records), MAX_RUNS, "runs")
    runs = [_saved_run(record, at, source, context) for at, record in enumerate(records, 1)]
    return Day(runs, fields.text("title", ""), fields.items("teams", as_text))


def _saved_run(record: object, number: int, source: Source, context: RunContext) -> Run:
    place = f"{source.name}, run {number}"
    if not (team := Fields(record, text_source(place, ""), RUN_KEYS).text("team").strip()):
        raise InputError("the team has no name", file=place)
    place += f" ({team})"
    fields = Fields(record, text_source(place, ""), RUN_KEYS)
    return run_from(fields, context, file=source.name, place=place, tapped=True)


def _with_times_quoted(source: Source) -> Source:
    def quote(match: re.Match[str]) -> str:
        time = match["clock"] or match["typed"]
        return f'{match["key"] or ""}"{time}"' if time else match[0]

    with error_location(source.name):
        check_limit(len(source.data), MAX_BOARD_BYTES, "bytes in a run file")
    return text_source(source.name, _BARE_TIME.sub(quote, source.text))
