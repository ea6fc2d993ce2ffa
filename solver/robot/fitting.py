"""A robot on one particular table: what it takes from the table, and whether it suits it."""

from dataclasses import replace

from solver.robot.profile import Profile, refuse, sections_of, sets_jaws, sets_start
from solver.robot.sections import Gripper, Sensors, Start, Surroundings
from solver.robot.steps import Pose, tidy
from solver.robot.table import USUAL_TOWER_MM, Table

_SENSOR_MARGIN_MM = 10  # from each sensor to the line beside it
_TRACKING_MARGIN_MM = 20  # the same, for a robot that strays as it drives


def start_spot(profile: Profile, spot: Pose) -> Pose:
    """Return the profile's own start spot, or else the competition's `spot`."""
    return profile.start.pose if sets_start(profile) else spot


def fitted(profile: Profile, table: Table, spot: Pose) -> Profile:
    """Return the profile with the start, the room and the jaws that it leaves to the table.

    Fitting the result again changes nothing, so a plan keeps its robot when it is read back.
    """
    check_fit(profile, table)
    profile = _with_jaws_for(profile, table)
    sections = sections_of(profile)
    sections["table"] = replace(profile.table, room_mm=tidy(_room(profile, table, spot)))
    if table.tower_mm != USUAL_TOWER_MM:
        sections["gripper"] = replace(profile.gripper, tip_mm=_tip(profile, table))
    if spot == profile.start.pose and profile.start == Start():
        del sections["start"]  # so that the default robot's plan has a robot equal to `Profile()`
    elif not sets_start(profile):
        sections["start"] = Start(x_mm=spot.x_mm, y_mm=spot.y_mm, heading_deg=int(spot.heading_deg))
    return Profile(**sections)


def _with_jaws_for(profile: Profile, table: Table) -> Profile:
    """Grow jaws of no stated size, to keep their usual gap around a wider tower."""
    wider_mm = table.tower_mm - USUAL_TOWER_MM
    if sets_jaws(profile) or wider_mm <= 0:
        return profile
    width_mm, reach_mm = Gripper.width_mm + wider_mm, tidy(Gripper.reach_mm + wider_mm / 2)
    return profile.changed(gripper={"width_mm": width_mm, "reach_mm": reach_mm})


def _room(profile: Profile, table: Table, spot: Pose) -> float:
    """Return the room in mm. The default shrinks to the mat, and grows to reach the start spot."""
    if profile.table.room_mm != Surroundings.room_mm:
        return profile.table.room_mm
    room = min(Surroundings.room_mm, table.edge_mm)
    if sets_start(profile):
        return room
    _, _, right, bottom = table.around(0)
    return max(room, -spot.x_mm, -spot.y_mm, spot.x_mm - right, spot.y_mm - bottom)


def check_fit(profile: Profile, table: Table) -> None:
    """Refuse, by its key, a setting that this table or its towers rule out."""
    profile = _with_jaws_for(profile, table)
    body, gripper, half = profile.body, profile.gripper, table.tower_mm / 2
    if gripper.width_mm < table.tower_mm:
        refuse("gripper.width_mm", gripper.width_mm, f"but a tower is {table.tower_mm:g} wide")
    if gripper.reach_mm < (nearest := body.front_mm + max(body.clearance_mm, 1) + half):
        advice = f"it must be {nearest:g} or more, or body.front_mm less"
        refuse("gripper.reach_mm", gripper.reach_mm, f"so a tower is too near the body: {advice}")
    if (tip := _tip(profile, table)) <= (face := gripper.reach_mm - half):
        refuse("gripper.tip_mm", tip, f"short of a held tower, which begins at {face:g}")
    edge = f"past the edge of the mat, {table.edge_mm:g} from an outer cell's centre"
    if table.edge_mm < profile.table.room_mm != Surroundings.room_mm:
        refuse("table.room_mm", profile.table.room_mm, edge)
    for key in ("x_mm", "y_mm") if sets_start(profile) else ():
        if (value := getattr(profile.start, key)) < -table.edge_mm:
            refuse(f"start.{key}", value, edge)
    widest = table.cell_mm - 2 * _SENSOR_MARGIN_MM
    if profile.sensors and profile.sensors.apart_mm > widest:
        problem = f"but both must fit on one cell: {widest:g} at most"
        refuse("sensors.apart_mm", profile.sensors.apart_mm, problem)
    if profile.sensors and profile.tracks:
        _check_view(profile.sensors, profile.gripper, table)


def _check_view(sensors: Sensors, gripper: Gripper, table: Table) -> None:
    """Refuse sensors that would ride on a line, whether the lane is on one or between two."""
    least = table.line_mm + 2 * _TRACKING_MARGIN_MM
    most = table.cell_mm - 2 * _TRACKING_MARGIN_MM
    if not least <= sensors.apart_mm <= most:
        problem = f"so a sensor would ride along a line: keep it from {least:g} to {most:g}"
        refuse("sensors.apart_mm", sensors.apart_mm, problem)
    near = table.tower_mm / 2 + _SENSOR_MARGIN_MM
    if abs(sensors.ahead_mm - gripper.reach_mm) < near and sensors.apart_mm < 2 * near:
        cure = f"make it {gripper.reach_mm - near:g} or less, or sensors.apart_mm {2 * near:g}"
        refuse("sensors.ahead_mm", sensors.ahead_mm, f"which is under a held tower: {cure} or more")


def _tip(profile: Profile, table: Table) -> float:
    gripper = profile.gripper
    return tidy(gripper.reach_mm + table.tower_mm / 2) if gripper.tip_mm is None else gripper.tip_mm
