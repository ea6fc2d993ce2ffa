"""Boards, censuses, draws and plans as a notebook shows them.

Each drawing is an image of its own, so that no style reaches the notebook or another output. The
words are plain text, in the colour of the notebook's theme.
"""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from solver.core.reading.numbers import plural
from solver.plugins.life.board import Board, format_size
from solver.plugins.life.pages.render import clock, render

if TYPE_CHECKING:
    from solver.plugins.life.census.enumeration import Census
    from solver.plugins.life.competition.draw import Draw
    from solver.plugins.life.rounds.plan import Plan

_MOST_BOARDS, _MOST_CELLS = 24, 10_000
_LONE_PX, _LISTED_PX = 130, 80  # the longer side of a small board
_LEAST_CELL_PX = 6


class _Figure(NamedTuple):
    svg: str
    description: str
    caption: str = ""

    @property
    def address(self) -> str:
        return f"data:image/svg+xml;base64,{b64encode(self.svg.encode()).decode()}"


def board_html(board: Board) -> str:
    return _html([_figure(board, _LONE_PX)])


def census_html(census: Census) -> str:
    search, boards = census.search, census.boards
    shown = boards[: min(_MOST_BOARDS, _MOST_CELLS // (search.size[0] * search.size[1]))]
    words = f"{plural(len(boards), 'board')} on {format_size(search.size)} under {search.rule}"
    if not census.complete:
        words += ", and there may be more"
    if len(shown) < len(boards):
        words += f". These are the first {len(shown)}"
    return _html([_figure(board, _LISTED_PX) for board in shown], f"{words}.")


def draw_html(draw: Draw) -> str:
    figures = [
        _figure(each.board, _LONE_PX, f"{plural(each.moves, 'move')}, {each.seconds:.1f} s")
        for each in draw.boards[:_MOST_BOARDS]
    ]
    words = f"{plural(len(draw.boards), 'board')} of {draw.score} points"
    return _html(figures, f"{words}, from the seed '{draw.seed}'.")


def plan_html(plan: Plan) -> str:
    from solver.plugins.life.pages.watch import round_picture
    from solver.plugins.life.rounds.replay import replay_plan

    replay = replay_plan(plan)
    words = f"{replay.score.total} points in {clock(replay.seconds)}"
    figure = _Figure(round_picture(plan, replay, team=""), f"A round on {plan.board}")
    return _html([figure], f"{words}, with {plural(plan.moves, 'move')}.")


def _figure(board: Board, side_px: int, caption: str = "") -> _Figure:
    cell_px = max(side_px // max(*board.size, 5), _LEAST_CELL_PX)
    return _Figure(render("board.svg", board=board, cell_px=cell_px), str(board), caption)


def _html(figures: Sequence[_Figure], words: str = "") -> str:
    return render("notebook.html", figures=figures, words=words)
