"""A planned round, and the reason why there may be none."""

from dataclasses import dataclass, field

from solver.core.errors import SolverError, argument
from solver.plugins.life.board import Board, Cell
from solver.plugins.life.regulations import COMPETITION, Regulations, amended
from solver.plugins.life.rule import Rule
from solver.robot.profile import Profile
from solver.robot.scanning.scan import Scan
from solver.robot.steps import Step


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The steps for one robot on one board, with the time they take and the score they earn."""

    board: Board
    rule: Rule
    robot: Profile = field(repr=False)
    steps: tuple[Step, ...] = field(repr=False)
    seconds: float
    score: int
    optimal: bool = False
    """Every generation asked for is built, and no plan in the documented model is quicker."""
    full_seconds: float | None = None
    """What building them all takes: infinity if one is blocked, and None if unknown."""
    score_bound: int | None = None
    """Where towers are left out, no plan in the documented model scores more."""
    problem: str | None = None
    """What blocks a generation, so that towers are left out or moved aside."""
    regulations: Regulations = field(default=COMPETITION, repr=False)
    scan: Scan | None = field(default=None, repr=False)
    """How the robot finds out this board, in the first of the steps; None if it is told."""

    def __post_init__(self) -> None:
        own = amended(self.regulations, size=self.board.size, rule=self.rule)
        object.__setattr__(self, "regulations", own)

    @property
    def cut_down(self) -> bool:
        """Whether towers were left out, to finish in time or because a generation is blocked."""
        return (self.full_seconds or 0) > self.regulations.round_s

    @property
    def moves(self) -> int:
        """How many times a tower is moved."""
        return sum(step.op == "release" for step in self.steps)

    def _repr_html_(self) -> str:
        from solver.plugins.life.pages.notebook import plan_html

        return plan_html(self)


class NoPlanError(SolverError):
    """The robot cannot build `generation`. `cell` is what blocks it, where one cell does."""

    exit_code = 1

    def __init__(
        self, board: Board, generation: int, cell: Cell | None, reason: str, *, proven: bool = True
    ) -> None:
        message = f"no plan for {board}: in generation {generation}, {reason}"
        if cell is not None:
            message += f". Use {argument('partial', True)} for the best score that can be found"
        super().__init__(message)
        self.board, self.generation, self.cell = board, generation, cell
        self.reason, self.proven = reason, proven
