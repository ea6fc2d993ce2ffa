import pytest

from tests.commands import solver
from tests.plugins.life.competition.reference import generations, images, moves
from tests.plugins.life.pages.drawings import small_board

BLINKER = "...../...../.###./...../....."
QUICKEST = "...##/....#/.#.#./#..../##..."
SLOWEST = "..#.#/#.##./...##/...../##..#"
DYING = "#..../...../...../...../....."


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    path = tmp_path_factory.mktemp("gallery") / "gallery.html"
    boards = [*images(BLINKER), *images(QUICKEST), SLOWEST, DYING]
    solver("life", "gallery", "-", "-o", path, stdin="\n".join(boards))
    return path


def column(page, title):
    index = page.locator("th").all_inner_texts().index(title)
    return page.locator(f"td:nth-child({index + 1})").all_inner_texts()


def test_each_class_has_a_row_with_its_generations_and_figures(visit, gallery):
    page = visit(gallery)
    assert page.inner_text("h1") == "8 boards in 4 symmetry classes"
    classes = [SLOWEST, QUICKEST, BLINKER, DYING]
    for row, board in zip(page.locator("tbody tr").all(), classes, strict=True):
        shown = [small_board(svg) for svg in row.locator("svg").all()]
        assert shown[0] in images(board)
        assert shown == generations(shown[0])
    assert column(page, "Boards") == ["1", "4", "2", "1"]
    assert column(page, "Score") == ["400", "320", "120", "0"]
    assert column(page, "Moves")[:3] == [str(moves(board)) for board in classes[:3]]
    assert page.locator("td.late").count() == 4  # one board overruns, and one has no plan


def test_a_heading_sorts_by_number_and_a_second_click_reverses(visit, gallery):
    page = visit(gallery)
    page.click("th >> text=Quickest")
    assert column(page, "Towers") == ["8", "3", "10", "1"]
    assert column(page, "Quickest")[-1] == "no plan"
    page.click("th >> text=Quickest")
    assert column(page, "Towers") == ["1", "10", "3", "8"]
