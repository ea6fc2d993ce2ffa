"""A plan as a notebook shows it."""

from solver.core.reading.numbers import plural
from solver.plugins.life.board import format_size
from solver.plugins.life.census.enumeration import Census
from solver.plugins.life.competition.draw import Draw
from solver.plugins.life.figures import SMALL_PX, Figure, board_figure, figures_html, most_shown
from solver.plugins.life.pages.render import clock
from solver.plugins.life.pages.watch import round_picture
from solver.plugins.life.rounds.plan import Plan
from solver.plugins.life.rounds.replay import replay_plan


def plan_html(plan: Plan) -> str:
    replay = replay_plan(plan)
    words = f"{replay.score.total} points in {clock(replay.seconds)}"
    figure = Figure(round_picture(plan, replay, team=""), f"A round on {plan.board}")
    return figures_html([figure], f"{words}, with {plural(plan.moves, 'move')}.")


def census_html(census: Census) -> str:
    search, boards = census.search, census.boards
    shown = boards[: most_shown(search.size)]
    words = f"{plural(len(boards), 'board')} on {format_size(search.size)} under {search.rule}"
    if not census.complete:
        words += ", and there may be more"
    if len(shown) < len(boards):
        words += f". These are the first {len(shown)}"
    return figures_html([board_figure(board, side_px=SMALL_PX) for board in shown], f"{words}.")


def draw_html(draw: Draw) -> str:
    figures = [
        board_figure(each.board, f"{plural(each.moves, 'move')}, {each.seconds:.1f} s")
        for each in draw.boards[: most_shown(draw.regulations.size)]
    ]
    words = f"{plural(len(draw.boards), 'board')} of {draw.score} points"
    return figures_html(figures, f"{words}, from the seed '{draw.seed}'.")
