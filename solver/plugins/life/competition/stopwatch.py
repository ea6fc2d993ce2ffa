"""Times as a referee types them. They are exact decimals, so that a tie is exact too."""

import re
from collections.abc import Sequence
from decimal import Decimal

from solver.core.errors import InputError, quoted

_NUMBER = r"\d{1,5}(?:\.\d{1,9})?"
_MINUTES = r"(?P<minutes>\d{1,4}) ?"
_SPELLINGS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        rf"(?P<seconds>{_NUMBER}) ?(?:s|secs?|seconds?)?",
        # A stopwatch may show hours, but a round never reaches one.
        rf"(?:0?0:)?{_MINUTES}[:'] ?(?P<seconds>[0-5]\d(?:\.\d{{1,9}})?)(?:\"|''| ?min)?",
        rf"{_MINUTES}m(?:in)? ?(?:(?P<seconds>[0-5]?\d(?:\.\d{{1,9}})?) ?(?:s|sec)?)?",
    )
]
_BARE = re.compile(_NUMBER, re.ASCII)
# A number loses its last zeros, so 3.5 may have been 3.50.
_POINT_FOR_COLON = re.compile(r"(?P<minutes>\d{1,4})\.(?P<seconds>[0-5]\d|[0-5]$)\d*", re.ASCII)
# A spreadsheet takes 3:32 for hours and minutes, and saves 03:32:00 or 3:32 AM.
_TIME_OF_DAY = re.compile(
    r"(?P<minutes>\d\d?):(?P<seconds>[0-5]\d)(?:(?::00)? ?(?P<noon>[ap]m)|:00(?:\.0+)?)", re.ASCII
)
_PLAIN = str.maketrans(",′’″”：", ".''\"\":")


def parse_time(value: object) -> Decimal:
    """Seconds from `212`, `212,5 s`, `3:32`, `0:03:32.5` or `3 min 32 s`.

    >>> parse_time("3:32.5")
    Decimal('212.5')
    """
    for spelling in _SPELLINGS:
        if match := spelling.fullmatch(_plain(value)):
            parts = match.groupdict(default="0")
            return 60 * int(parts.get("minutes", 0)) + Decimal(parts["seconds"])
    raise InputError(f"{quoted(value)} is not a time; write seconds as 212, or minutes as 3:32")


def parse_readings(values: Sequence[object], round_s: float) -> list[Decimal]:
    """Times from a round's start, in order. One that may be minutes and seconds is refused.

    It may be if, read so, it is not far past the round, nor after a later time that is beyond
    doubt. Taken for seconds, such a slip would win every tie.

    >>> parse_readings(["4.5", "40", "3:32"], 300)
    [Decimal('4.5'), Decimal('40'), Decimal('212')]
    """
    longest = latest = _longest(round_s)
    times = []
    for value in reversed(values):
        _refuse_time_of_day(value, longest)
        _refuse_point_for_colon(value, latest)
        times.append(time := parse_time(value))
        if not _BARE.fullmatch(_plain(value)) or 60 * time > 2 * longest:
            latest = min(latest, time)
    return times[::-1]


def may_be_minutes(value: object, round_s: float) -> bool:
    """Whether it is a number with no unit that would suit a round as minutes, too."""
    return bool(_BARE.fullmatch(_plain(value))) and 0 < 60 * parse_time(value) < _longest(round_s)


def _longest(round_s: float) -> Decimal:
    """The longest time that a referee might write down."""
    return Decimal(max(2 * round_s, 600))


def _refuse_point_for_colon(value: object, latest: Decimal) -> None:
    if match := _POINT_FOR_COLON.fullmatch(_plain(value)):
        clock = f"{int(match['minutes'])}:{match['seconds']:0<2}"
        if parse_time(value) and parse_time(clock) <= latest:
            raise InputError(
                f'{quoted(value)} may be minutes and seconds; write {clock}, or "{match[0]} s"'
            )


def _refuse_time_of_day(value: object, longest: Decimal) -> None:
    if match := _TIME_OF_DAY.fullmatch(_plain(value)):
        minutes = int(match["minutes"]) % 12 if match["noon"] else int(match["minutes"])
        clock = f"{minutes:02}:{match['seconds']}"
        if match["noon"] or 60 * parse_time(clock) > longest:
            raise InputError(
                f"{quoted(value)} is not a time in a round, but what a spreadsheet makes of "
                f"{clock}; write {parse_time(clock)} or 0:{clock}"
            )


def _plain(value: object) -> str:
    return " ".join(str(value).lower().translate(_PLAIN).split())


def format_seconds(seconds: Decimal) -> str:
    return f"{seconds.normalize():f}"


def format_clock(seconds: Decimal) -> str:
    """Minutes and seconds, with every decimal that counts.

    >>> format_clock(Decimal("185.50"))
    '3:05.5'
    """
    minutes, rest = divmod(seconds, 60)
    return f"{minutes}:{'0' if rest < 10 else ''}{format_seconds(rest)}"
