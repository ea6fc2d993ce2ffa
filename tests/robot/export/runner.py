"""Runs a program on the rehearsal's virtual hubs, in MicroPython 1.13 or later.

    micropython runner.py SIMULATOR_FOLDER PROGRAM JOBS

prints a JSON report for each job in a JSON file.
"""

import builtins
import json
import math
import sys

sys.path.insert(0, sys.argv[1])
from virtual.chassis import MotionSegment
from virtual.conditions import Conditions
from virtual.mat import Standing
from virtual.robot import VirtualRobot
from virtual.running import run


class Dice:
    """The same in every interpreter; MicroPython has no `Random`."""

    def __init__(self, seed):
        self.state = seed * 7919 + 104729

    def random(self):
        self.state = self.state * 48271 % 2147483647
        return self.state / 2147483647

    def gauss(self, mean, deviation):
        radius = math.sqrt(-2 * math.log(self.random()))
        return mean + deviation * radius * math.cos(2 * math.pi * self.random())


def calibrator(rig, confirm):
    """The person who follows a calibration's instructions."""

    def put(x):
        chassis = rig.chassis
        rig.stop_wheels()
        chassis.place, chassis.heading = complex(x, 0), 0
        chassis.stroke = chassis.before = MotionSegment(chassis, rig.clock, chassis.stroke.wheels)

    def nudges(error, tolerance):
        while abs(error()) > tolerance:
            yield "RIGHT" if error() > 0 else "LEFT"
        yield confirm

    put(-110)
    yield confirm
    yield from nudges(lambda: 770 - rig.chassis.pose(rig.clock)[0].real, 0.6)
    put(440)
    yield confirm
    yield from nudges(lambda: 1080 - math.degrees(rig.chassis.pose(rig.clock)[1]), 0.6)
    put(0)
    rig.mat.towers = [Standing(complex(rig.conditions.robot["gripper"]["reach_mm"]), 0)]
    yield from nudges(lambda: 70 - rig.jaws.angle(), 2)
    if rig.eyes:
        for x in (110, 0):
            put(x - rig.conditions.robot["sensors"]["ahead_mm"])
            rig.mat.towers = []
            yield confirm
    while True:
        yield confirm


def play(code, job):
    shown, usual = {}, builtins.__import__

    def presses():
        for press in job["presses"] or calibrator(rig, job["confirm"]):
            lit = sorted(place for place, brightness in rig.pixels.items() if brightness > 50)
            shown.update({"light": rig.light, "text": rig.text, "pixels": lit})
            yield press

    def install(find):
        builtins.__import__ = find
        return {}

    rig = VirtualRobot(Conditions(job["facts"], Dice(job["seed"])), presses())
    try:
        over = run(code, job["hub"], rig, install)
    finally:
        builtins.__import__ = usual
    beeps = [deed for deed in rig.log if deed.op == "beep"]
    return {
        "ending": over.cause if over else "",
        "steps": [[deed.op, deed.amount] for deed in rig.log],
        "beeps": [[[each.place.real, each.place.imag] for each in deed.towers] for deed in beeps],
        "beep_s": [deed.ended - deed.began for deed in beeps],
        "seconds": rig.clock - (rig.started or 0),
        "heading": math.degrees(rig.chassis.pose(rig.clock)[1]),
        "shown": shown,
        "light": rig.light,
        "printed": rig.printed,
    }


def read(path):
    with open(path, "rb") as file:  # noqa: PTH123
        return file.read().decode()


program = compile(read(sys.argv[2]), "main.py", "exec")
for each in json.loads(read(sys.argv[3])):
    print(json.dumps(play(program, each)))
