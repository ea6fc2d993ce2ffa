"""The virtual robot's physics, against the replayer's geometry and against plain arithmetic."""

import cmath
import math
import random
from dataclasses import replace
from itertools import pairwise
from statistics import stdev

import pytest

from solver.robot.profile import Profile
from solver.robot.simulator import contact
from solver.robot.simulator.imperfections import PRESETS
from solver.robot.simulator.program_runner import ProgramRunner, describe_run
from solver.robot.simulator.virtual.conditions import Conditions
from solver.robot.simulator.virtual.mat import Mat, PlacedTower
from solver.robot.simulator.virtual.trajectory import Trajectory
from solver.robot.table import Table

SETUP = """
from pybricks.hubs import PrimeHub
from pybricks.parameters import Direction, Port
from pybricks.pupdevices import ColorSensor, Motor
from pybricks.robotics import DriveBase
from pybricks.tools import wait
hub, eye = PrimeHub(), ColorSensor(Port.E)
drive = DriveBase(Motor(Port.A, Direction.COUNTERCLOCKWISE), Motor(Port.B), 56, 112)
drive.use_gyro(True)
"""


def facts(**errors):
    robot = Profile(sensors={"mode": "track"})
    return describe_run(robot, Table(), 0, replace(PRESETS["none"], **errors), 300)


def runs(program, **errors):
    runner = ProgramRunner(SETUP + program, "pybricks", facts(**errors))
    return [runner.play(runner.new_robot(str(seed), [])) for seed in range(150)]


def test_a_move_that_is_changed_under_way_keeps_to_its_limits():
    dice = random.Random(1)
    for _ in range(200):
        speed, target = dice.uniform(-400, 400), dice.uniform(-300, 300)
        path = Trajectory(2, 10, speed).towards(target, 400, 1500)
        assert (path.angle(path.end), path.speed(path.end)) == pytest.approx((target, 0), abs=1e-6)
        times = [2 + (path.end - 2) * n / 50 for n in range(51)]
        for early, late in pairwise(times):
            assert abs(path.angle(late) - path.angle(early)) <= 400.01 * (late - early)
            assert abs(path.speed(late) - path.speed(early)) <= 1500.01 * (late - early)


def test_contact_agrees_with_the_replayers_polygons():
    dice, touches = random.Random(2), 0
    mat = Mat(Conditions(facts(), dice))
    mat.holding = True
    parts = tuple(contact.rectangle(*box) for box in Profile().footprint(loaded=True))
    for _ in range(150):
        place, turned = cmath.rect(dice.uniform(150, 210), dice.uniform(0, 7)), dice.uniform(0, 90)
        degrees = dice.uniform(-180, 180)
        tower = contact.placed(contact.rectangle(-32, 32, -32, 32), place, turned)
        expected = contact.turn_contact(parts, tower, degrees, 0.01)
        mat.towers, angle = [PlacedTower(place, math.radians(turned))], math.radians(degrees)
        share, _ = mat.contact(lambda at, angle=angle: (0j, at * angle), 0, angle)
        assert (share <= 1) == (expected is not None)
        if expected is not None:
            touches += 1
            assert share * degrees == pytest.approx(expected, abs=1)
    assert 20 < touches < 130


@pytest.mark.parametrize(
    ("errors", "program", "field", "deviation"),
    [
        ({"start_deg": 1}, "drive.straight(1000)", "y_mm", 17.5),
        ({"wheel_percent": 0.5}, "drive.straight(1000)", "x_mm", 5),
        ({"slip_mm": 1.5}, "drive.straight(250); " * 4, "x_mm", 3),
        ({"veer_deg": 0.25}, "drive.straight(1000)", "y_mm", 4.4),
        ({"stop_mm": 2}, "drive.straight(250); " * 4, "x_mm", 2),  # it does not add up
        ({"stop_deg": 0.7}, "drive.turn(45); " * 4, "heading_deg", 0.7),
        ({"gyro_percent": 0.2}, "drive.turn(900)", "heading_deg", 1.8),
        ({"gyro_uneven_percent": 0.1}, "drive.turn(590); drive.turn(-410)", "heading_deg", 1),
        (
            {"gyro_drift_deg_min": 1},
            "drive.turn(90); wait(57000); drive.turn(90)",
            "heading_deg",
            1,
        ),
        ({"turn_slip_mm": 1.5}, "drive.turn(360)", "x_mm", 3),
        ({"turn_deg": 0.15}, "drive.turn(180)", "heading_deg", 0.21),
        ({"pivot_mm": 1.5}, "drive.turn(180)", "x_mm", 3),
        ({"scrub_percent": 1}, "drive.use_gyro(False); drive.turn(180)", "heading_deg", 1.8),
    ],
)
def test_each_error_has_the_size_that_it_is_given(errors, program, field, deviation):
    ends = [getattr(each.timeline[-1].after, field) for each in runs(program, **errors)]
    assert stdev(ends) == pytest.approx(deviation, rel=0.2)


def test_lines_are_missed_as_often_as_is_given():
    program = """
drive.straight(330, wait=False)
while not drive.done():
    wait(10)
    print(eye.reflection())
"""
    darkest = [min(each.printed) for each in runs(program, missed_percent=50)]
    assert set(darkest) == {10, 90}
    assert darkest.count(90) / len(darkest) == pytest.approx(0.5**2, abs=0.1)  # it passes two
