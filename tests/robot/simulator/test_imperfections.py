import pytest

from solver.core.errors import InputError
from solver.core.reading.source import Source, read_source
from solver.robot.simulator.imperfections import KEYS, Imperfections, parse_imperfections
from tests.commands import FIXTURES, PUZZLES


def test_the_example_has_every_key_at_its_ordinary_figure():
    source = read_source(PUZZLES / "robot-errors.toml")
    assert parse_imperfections(source) == Imperfections()
    assert all(f"\n{key} = " in source.text for key in KEYS)


def test_a_format_1_file_still_opens():
    found = parse_imperfections(read_source(FIXTURES / "v1" / "robot-errors.toml"))
    assert found == Imperfections(start_mm=5, latency_s=0.03, missed_percent=12.5)


def test_a_robot_that_stops_exactly_neither_overshoots_nor_ends_its_turns_short():
    exact, sloppy = Imperfections(stop_mm=0, stop_deg=0), Imperfections(stop_mm=9, stop_deg=9)
    assert (exact.overshoot_mm, exact.short_turn_deg) == (0, 0)
    assert (sloppy.overshoot_mm, sloppy.short_turn_deg) == (4, 3)
    assert Imperfections(stop_deg=0, short_turn_deg=2).short_turn_deg == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("slip_mm = 1\nslop_mm = 1", "line 2.*unknown key 'slop_mm'.*did you mean"),
        ("\nslip_mm = -1", "line 2: slip_mm.*-1.*from 0"),
        ("latency_s = 8", "latency_s.*from 0 to 0.2"),
        ("missed_percent = 101", "missed_percent"),
        ("veer_deg = nan", "veer_deg.*finite"),
        ("veer_deg = true", "veer_deg"),
        ("[drive]\nspeed_mm_s = 1", "unknown key 'drive'"),
        ('kind = "life-robot"', "line 1: kind.*life-errors"),
        ("cone_deg = 70", "cone_deg.*from 0 to 45"),
        ("", "no figures"),
    ],
)
def test_a_bad_figure_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_imperfections(Source("errors.toml", text.encode()))
