"""A plan as a notebook shows it."""

from solver.core.reading.numbers import plural
from solver.plugins.life.figures import Figure, figures_html
from solver.plugins.life.pages.render import clock
from solver.plugins.life.pages.watch import round_picture
from solver.plugins.life.rounds.plan import Plan
from solver.plugins.life.rounds.replay import replay_plan


def plan_html(plan: Plan) -> str:
    replay = replay_plan(plan)
    words = f"{replay.score.total} points in {clock(replay.seconds)}"
    figure = Figure(round_picture(plan, replay, team=""), f"A round on {plan.board}")
    return figures_html([figure], f"{words}, with {plural(plan.moves, 'move')}.")
