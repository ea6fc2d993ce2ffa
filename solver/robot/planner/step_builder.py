"""A round as steps: the graph layer's states spelt out, with any squaring and the beeps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from solver.graph import Leg, State
from solver.robot.planner.squaring import with_squaring
from solver.robot.planner.trips import Trips
from solver.robot.steps import BEEP, Step


@dataclass(frozen=True)
class Draft:
    """Steps up to a beep."""

    steps: tuple[Step, ...] = ()
    seconds: float = 0
    shown: tuple[int, ...] = ()
    """The arrangement at each beep."""


class StepBuilder:
    def __init__(self, trips: Trips) -> None:
        self._trips, self._lattice = trips, trips.lattice
        self._seconds = cache(self._lattice.profile.seconds)

    def of_route(self, legs: Iterable[Leg]) -> Draft:
        """Mirror images of a leg share its steps."""
        draft = Draft()
        for states, symmetry in legs:
            moves = self._trips.spell(states, mirrored=self._trips.mirrors[symmetry])
            first, last = (states[at].seen_by(symmetry.inverse) for at in (0, -1))
            draft = self._signal(draft, moves, first, last)
        return draft

    def of_states(self, generations: Iterable[Sequence[State]]) -> Draft:
        draft = Draft()
        for states in generations:
            draft = self._signal(draft, self._trips.spell(states), states[0], states[-1])
        return draft

    def _signal(self, draft: Draft, moves: Sequence[Step], first: State, last: State) -> Draft:
        lattice, profile = self._lattice, self._lattice.profile
        if profile.sensors and not profile.tracks:
            moves = with_squaring(moves, lattice.pose(first.stance), profile.sensors, lattice.table)
        steps = (*moves, BEEP)
        seconds = sum(map(self._seconds, steps), draft.seconds)
        return Draft(draft.steps + steps, seconds, (*draft.shown, last.standing))
