"""Running exported programs against the fake hub, in real MicroPython where there is one."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

FAKE = Path(__file__).with_name("fake_hub.py")


def interpreter(ev3):
    named = os.environ.get("SOLVER_MICROPYTHON_EV3" if ev3 else "SOLVER_MICROPYTHON")
    micropython = named or shutil.which("micropython")
    return [micropython, "-X", "heapsize=32M"] if micropython else [sys.executable]


def scene(robot, board, *, ev3, **changes):
    """A table on which a robot is just as its profile says, unless `changes` says otherwise."""
    drive, sensors = robot.drive, robot.sensors
    ports = {
        drive.left_port: ["left", drive.left_direction.upper()],
        drive.right_port: ["right", drive.right_direction.upper()],
        robot.gripper.port: ["gripper", robot.gripper.direction.upper()],
    }
    if robot.hub.gyro_port:
        ports[robot.hub.gyro_port] = ["gyro", None]
    if sensors:
        ports[sensors.left_port] = ["sensor", -sensors.apart_mm / 2]
        ports[sensors.right_port] = ["sensor", sensors.apart_mm / 2]
    return {
        "ev3": ev3,
        "start": robot.start.pose,
        "towers": [[220 * col, 220 * row] for row, col in board.cells],
        "wheel": drive.wheel_diameter_mm,
        "track": drive.axle_track_mm,
        "gyro_full_turn": robot.hub.gyro_full_turn_deg,
        "reach": robot.gripper.reach_mm,
        "sensors_ahead": sensors.ahead_mm if sensors else 0,
        "ports": ports,
    } | changes


def run(program, scenes, folder):
    """The fake hub's report on each scene."""
    (folder / "main.py").write_text(program, encoding="ascii")
    (folder / "scenes.json").write_text(json.dumps(scenes), encoding="ascii")
    command = [*interpreter(scenes[0]["ev3"]), FAKE, folder / "main.py", folder / "scenes.json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=200)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    reports = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(reports) == len(scenes)
    return reports


def cells_at_beeps(report, within_mm):
    """The cells with a tower at each beep; a tower further from a centre than that is in none."""
    return [
        tuple(
            sorted(
                (round(y / 220), round(x / 220))
                for x, y in beep["towers"]
                if max(abs((mm + 110) % 220 - 110) for mm in (x, y)) <= within_mm
            )
        )
        for beep in report["beeps"]
    ]
