"""A round to watch: a page with controls, or an SVG picture that plays by itself."""

from dataclasses import dataclass, field

from solver.plugins.life.pages.render import render
from solver.plugins.life.pages.scene import Scene
from solver.plugins.life.rounds.plan import Plan
from solver.plugins.life.rounds.replay import Replay
from solver.robot.scanning.scan import empty_cells
from solver.robot.simulator.world import Tower

_PLANNED = "A planned round"
_PICTURE_SPEED = 5  # times real life
_PICTURE_REST_S = 15  # of round time, on the last board before the picture starts again


@dataclass(frozen=True)
class _Track:
    """The values that an attribute takes, and the time at which it takes each."""

    times: list[float] = field(default_factory=list)
    values: list[object] = field(default_factory=list)

    def add(self, time: float, value: object) -> None:
        if (self.times[-1:], self.values[-1:]) != ([time], [value]):
            self.times.append(time)
            self.values.append(value)

    def switch(self, time: float, on: bool) -> None:
        if on != self.values[-1]:
            self.add(time, int(on))


def watch_page(
    plan: Plan, replay: Replay, *, team: str, title: str = _PLANNED, remark: str = ""
) -> str:
    """Return the page with controls. `remark` is a sentence to show beside a failure."""
    scene, drive = Scene(plan, replay), plan.robot.drive
    arrangements = dict.fromkeys([scene.first_towers, *(each.towers for each in scene.moments)])
    numbers = {towers: number for number, towers in enumerate(arrangements)}
    data = {
        "start": scene.start,
        "arrangements": [[[round(at, 1) for at in one] for one in each] for each in arrangements],
        "steps": [
            {
                "op": moment.step.op,
                "number": number,
                "says": str(moment.step),
                "amount": moment.step.mm or moment.step.deg,
                "start": moment.start_s,
                "end": moment.end_s,
                "from": moment.before,
                "pose": moment.after,
                "towers": numbers[moment.towers],
                "holding": moment.holding,
            }
            for moment, number in zip(scene.moments, scene.step_numbers, strict=True)
        ],
        "planSteps": len(plan.steps),
        "pace": {
            "straight": [drive.speed_mm_s, drive.acceleration_mm_s2],
            "turn": [drive.turn_rate_deg_s, drive.turn_acceleration_deg_s2],
        },
        "scanSteps": scene.scan_steps,
        "looks": _looks(scene),
        "towerSide": scene.table.tower_mm,
        "settle": drive.settle_s,
        "beeps": scene.beeps,
        "totals": scene.totals,
        "length": scene.seconds,
        "limit": plan.regulations.round_s,
        "fault": scene.bad_step
        and {"at": scene.bad_step.seconds, "wentOn": scene.bad_step.went_on},
    }
    return render("watch.html", scene=scene, team=team, title=title, remark=remark, data=data)


def _looks(scene: Scene) -> list[dict[str, object]]:
    """Return each planned look: where it is taken, what it finds, and how many boards remain.

    A rehearsed robot has readings of its own, so its round shows none of these.
    """
    plan = scene.plan
    played = tuple(moment.step for moment in scene.moments[: scene.scan_steps])
    if plan.scan is None or played != plan.steps[: plan.scan.steps]:
        return []
    looks: list[dict[str, object]] = []
    for look, remaining in zip(plan.scan.looks, plan.scan.remaining, strict=True):
        empty = empty_cells(look.cells, plan.board.bits)
        seen = [
            {"at": scene.table.centre(cell), "tower": index == empty}
            for index, cell in enumerate(look.cells[: empty + 1])
        ]
        looks.append({"step": look.step, "mm": abs(look.mm), "seen": seen, "remaining": remaining})
    return looks


def round_picture(
    plan: Plan, replay: Replay, *, team: str, title: str = _PLANNED, remark: str = ""
) -> str:
    """Return an SVG animated by SMIL, which plays even where scripts do not, as in a README."""
    scene = Scene(plan, replay)
    length = scene.seconds + _PICTURE_REST_S
    poses = [(0.0, scene.start)]
    for moment in scene.moments:
        poses += (moment.start_s, moment.before), (moment.end_s, moment.after)
    place, heading = _Track(), _Track()
    for time, pose in [*poses, (length, poses[-1][1])]:
        place.add(time, f"{pose.x_mm:g} {pose.y_mm:g}")
        heading.add(time, f"{pose.heading_deg:g}")

    holding = _Track([0], [0])
    stands: dict[Tower, _Track] = {tower: _Track([0], [1]) for tower in scene.first_towers}
    for moment in scene.moments:
        holding.switch(moment.end_s, moment.holding)
        for tower in moment.towers:
            stands.setdefault(tower, _Track([0], [0]))
        for tower, track in stands.items():
            track.switch(moment.end_s, tower in moment.towers)
    return render(
        "round.svg",
        scene=scene,
        team=team,
        title=title,
        remark=remark,
        place=place,
        heading=heading,
        holding=holding,
        stands=stands,
        length=length,
        speed=_PICTURE_SPEED,
    )
