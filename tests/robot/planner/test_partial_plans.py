import math
import random

import pytest

from solver.graph import Router
from solver.robot.planner.lattice import Lattice
from solver.robot.planner.partial_plans import PartialPlanner
from solver.robot.planner.step_builder import StepBuilder
from solver.robot.planner.trips import Trips
from solver.robot.profile import Profile
from solver.robot.table import Table


@pytest.mark.parametrize("diagonals", [False, True])
def test_a_search_that_ignores_the_bound_never_beats_it(diagonals):
    trips = Trips(Lattice(Profile(drive={"diagonals": diagonals}), Table(2, 3), turning=diagonals))
    salvage, dice, met = (
        PartialPlanner(trips, Router(trips), StepBuilder(trips)),
        random.Random(0),
        0,
    )
    for limit_s in range(4, 44, 4):
        series = [sum(1 << cell for cell in dice.sample(range(6), 3)) for _ in range(5)]
        brief = salvage.brief(series, trips.lattice.start, limit_s, min)
        most = max(brief.earned(draft.shown) for draft in salvage.drafts(brief, math.inf))
        assert most <= salvage.bound(brief)
        met += most == salvage.bound(brief)
    assert met
