"""Reads boards back from what a browser has drawn."""

from tests.plugins.life.competition.reference import spelt

_FILLED_CELLS = """(svg, selector) => {
    const shapes = [...svg.querySelectorAll(selector)];
    const cells = [0, 1, 2, 3, 4].flatMap((row) => [0, 1, 2, 3, 4].map((col) => [row, col]));
    return cells.filter(([row, col]) => {
        const centre = new DOMPoint(10 * col + 5, 10 * row + 5);
        return shapes.some((shape) => shape.isPointInFill(centre) || shape.isPointInStroke(centre));
    });
}"""

_CELLS_WITH_TOWERS = """(selector) => {
    const box = (shape) => shape.getBoundingClientRect();
    const cells = [...document.querySelectorAll(".cell")].map(box);
    const holds = (cell, at) =>
        cell.left < at.left && at.right < cell.right &&
        cell.top < at.top && at.bottom < cell.bottom;
    return [...document.querySelectorAll(selector)]
        .filter((tower) => getComputedStyle(tower).opacity !== "0")
        .map((tower) => cells.findIndex((cell) => holds(cell, box(tower))));
}"""


def small_board(svg, marks=".stays, .born"):
    return spelt({tuple(cell) for cell in svg.evaluate(_FILLED_CELLS, marks)})


def table_board(page, towers):
    """The cells of the page's first table that hold a tower, judged by their place on screen."""
    indices = page.evaluate(_CELLS_WITH_TOWERS, towers)
    assert len(set(indices) - {-1}) == len(indices)
    return spelt({divmod(index, 5) for index in indices})
