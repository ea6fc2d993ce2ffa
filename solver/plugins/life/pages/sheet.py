"""The referee's sheet: one A4 page for each board."""

from collections.abc import Sequence

from solver.plugins.life.check import BoardCheck
from solver.plugins.life.pages.render import render
from solver.robot.profile import Profile
from solver.robot.steps import FACING, Pose
from solver.robot.table import Table


def sheet_page(
    rounds: Sequence[tuple[BoardCheck, Pose]], *, robot: Profile, title: str, teams: Sequence[str]
) -> str:
    """A round is a board and its start spot. It gets a page for each team, or one with no name."""
    return render(
        "sheet.html",
        rounds=[
            (check, Table(*check.board.size), start, _describe_spot(start))
            for check, start in rounds
        ],
        robot=robot,
        title=title,
        teams=teams or [""],
    )


def _describe_spot(start: Pose) -> str:
    """Where the middle of the axle goes, in words that a referee can follow with a ruler."""
    offsets = [
        f"{abs(offset):g} mm {before if offset < 0 else after}"
        for offset, before, after in (
            (start.x_mm, "left of", "right of"),
            (start.y_mm, "above", "below"),
        )
        if offset
    ]
    place = " and ".join(offsets) or "on"
    return f"{place} the centre of cell (0,0), facing {FACING[round(start.heading_deg)]}"
