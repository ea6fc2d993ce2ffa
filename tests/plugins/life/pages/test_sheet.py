import re

import pytest

from tests.commands import FIXTURES, refusal, solver
from tests.plugins.life.competition.reference import BOARD, cells_of, generations, spelt
from tests.plugins.life.pages.drawings import small_board, table_board

TEAMS = ["Żubry", "<b>", "=1+1", "a very long name " * 20]
ILLEGAL = "#####/#####/#####/#####/#####"


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    path = tmp_path_factory.mktemp("sheet") / "sheet.html"
    teams = [word for team in TEAMS for word in ("--team", team)]
    done = solver("life", "sheet", BOARD, ILLEGAL, "--title", "<i>Final", *teams, "-o", path)
    assert "board 2 is not a legal start" in done.stderr
    return path


def test_it_shows_the_set_up_each_generation_its_changes_and_blank_grids(visit, sheet):
    page, ideal = visit(sheet), generations(BOARD)
    assert table_board(page, ".sheet:first-child .table .tower") == BOARD
    first = page.locator(".sheet").first
    assert "220 mm left of the centre of cell (0,0), facing right" in first.inner_text()
    expected = first.locator(".expected svg").all()
    assert [small_board(svg) for svg in expected] == ideal[1:]
    for svg, before, after in zip(expected, ideal, ideal[1:], strict=False):
        assert small_board(svg, ".plus") == spelt(cells_of(after) - cells_of(before))
        assert small_board(svg, ".gone") == spelt(cells_of(before) - cells_of(after))
    assert [small_board(svg) for svg in first.locator(".seen svg").all()] == [spelt(())] * 8


def test_each_board_prints_on_one_side_of_a4(visit, sheet):
    pdf = visit(sheet).pdf(prefer_css_page_size=True)
    boxes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    millimetres = [tuple(round(float(side) * 25.4 / 72) for side in box) for box in boxes]
    assert millimetres == [(210, 297)] * 2 * len(TEAMS)


def test_it_needs_no_colour(visit, sheet):
    colours = visit(sheet).evaluate(
        """() => [...document.querySelectorAll(".sheet, .sheet *")].flatMap((each) => {
            const style = getComputedStyle(each);
            return [style.color, style.fill, style.stroke, style.backgroundColor];
        })"""
    )
    assert all(len(set(re.findall(r"\d+", colour)[:3])) <= 1 for colour in set(colours))


def test_names_stay_text(visit, sheet):
    page = visit(sheet)
    assert page.locator(".team b").all_text_contents() == TEAMS * 2
    assert page.locator("h1").first.inner_text() == "<i>Final"


def test_the_start_spot_comes_from_the_robot_or_else_the_draw(tmp_path):
    draw = (FIXTURES / "v1" / "life-draw.toml").read_text(encoding="utf-8")
    moved = draw.replace("y_mm = 0", "y_mm = 440")
    assert "left of and 440 mm below" in solver("life", "sheet", "-", stdin=moved).stdout
    robot = tmp_path / "robot.toml"
    robot.write_text("[start]\nx_mm = 0\ny_mm = -220\nheading_deg = 90\n", encoding="utf-8")
    done = solver("life", "sheet", "-", "--robot", robot, stdin=draw)
    assert "220 mm above the centre of cell (0,0), facing down" in done.stdout
    assert "not the one for which the draw is fair" in done.stderr


def test_a_pdf_name_is_refused_with_advice(tmp_path):
    assert "print it from a browser" in refusal("life", "sheet", BOARD, "-o", tmp_path / "a.pdf")
