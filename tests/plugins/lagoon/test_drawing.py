import random
import re
from xml.etree import ElementTree

import pytest

from solver import Request, Source
from solver.plugins.lagoon import PLUGIN
from tests.commands import FIXTURES, result_of, solver
from tests.plugins.lagoon.reference import cell_by_cell, skyline, wandering


def solved(steps, **options):
    source = Source("plan", "".join(f"{d} {n}\n" for d, n in steps).encode())
    request = Request(options=options)
    return PLUGIN.solve(PLUGIN.parse(source, request), request).value


def test_the_text_shows_the_trench_and_the_lagoon():
    chance = random.Random(1)
    for _ in range(50):
        steps = wandering(chance, 10, 4)
        path, filled = cell_by_cell(steps)
        left, top = map(min, zip(*path, strict=True))
        rows = [line.split() for line in PLUGIN.to_json(solved(steps, draw=""))["drawing"]]
        for side, cells in enumerate([set(path), filled]):
            marks = {
                (x, y) for y, row in enumerate(rows) for x, c in enumerate(row[side]) if c == "#"
            }
            assert marks == {(x - left, y - top) for x, y in cells}


def test_the_command_says_that_a_trench_crosses_and_why_part_2_is_missing():
    assert solver("solve", "-", "--draw", stdin="R3 L3").stdout == (
        "part 1: 4 (the trench crosses or retraces itself)\n"
        "part 2: none (the plan has no colours)\n\n####   ####\n"
    )


def test_a_lagoon_too_large_for_text_is_still_counted():
    done = solver("solve", "-", "--draw", stdin="R999 D1 L999 U1")
    assert "part 1: 2000\n" in done.stdout
    assert ".svg" in done.stderr


def test_the_svg_has_both_parts_in_the_colours_of_the_plan(tmp_path):
    result = result_of("solve", FIXTURES / "v1" / "lagoon.txt", "--picture", tmp_path / "plan.svg")
    assert result == {
        "part1": 12,
        "part2": 20301,
        "part1_crosses": False,
        "part2_crosses": False,
        "part2_reason": None,
    }
    picture = ElementTree.parse(tmp_path / "plan.svg").getroot()
    strokes = [path.get("stroke", "") for path in picture.findall(".//{*}g[@stroke-width]/{*}path")]
    assert strokes == ["#000641", "#000c80", "#000643", "#000c82"] * 2
    assert "Part 2: 20,301 m³" in "".join(picture.itertext())


@pytest.mark.parametrize("scale", [0, 1, 10**9, 10**400])
def test_the_svg_stays_within_its_frame_at_any_scale(scale):
    steps = [(d, n * scale) for d, n in skyline(random.Random(2), 30, 40)]
    picture = ElementTree.fromstring(PLUGIN.pictures[".svg"](solved(steps)))
    outline = picture.find(".//{*}path[@fill-rule='nonzero']").get("d")
    places = [int(number) / 100 for number in re.findall(r"-?\d+", outline)]
    assert min(places) >= 0
    assert 250 < max(places) < int(picture.get("width"))
