"""Arguments and options that several Life commands share."""

from typing import Annotated

import typer

from solver.plugins.life import contest
from solver.plugins.life.rule import Rule

BoardArgument = Annotated[
    str,
    typer.Argument(metavar="BOARD", help="A board file, or rows joined by / with # for a tower."),
]
BoardSize = Annotated[
    str | None,
    typer.Option("--size", metavar="ROWSxCOLS", help="The table, if not the file's own or 5x5."),
]
BoardRule = Annotated[
    str | None,
    typer.Option("--rule", metavar="RULE", help="The rule, if not the file's own or B378/S235678."),
]
BoardPosition = Annotated[
    str | None,
    typer.Option("--at", metavar="ROW,COL", help="Where a smaller pattern's top-left cell goes."),
]


def rule_argument(text: str | None) -> Rule:
    """The rule that --rule names, or the competition's."""
    return contest.RULE if text is None else Rule.parse(text)
