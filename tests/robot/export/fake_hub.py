"""Fake Pybricks modules over a small world of wheels, jaws and towers. Runs in MicroPython 1.13.

    micropython fake_hub.py PROGRAM SCENES

runs a program once for each scene in a JSON file, and prints a JSON report for each. The fakes
are strict where the real hubs are: whole numbers, claimed motors, and the stop button.
"""

import json
import math
import sys

world = None


class World:
    def __init__(self, scene):
        self.scene = scene
        self.x, self.y, self.heading = scene["start"]
        self.towers = [list(tower) for tower in scene["towers"]]
        self.held, self.jaws, self.clock = False, 45, 0
        self.buttons, self.press, self.stop_button = operator(self), [], "CENTER"
        self.gyro_zero, self.wheel_speeds, self.claimed = self.heading, {}, False
        self.pixels, self.light, self.surface = {}, None, None
        self.report = {"beeps": [], "moves": [], "printed": [], "gyro_calls": 0, "started": False}

    def ahead(self, mm, right=0):
        cos, sin = math.cos(math.radians(self.heading)), math.sin(math.radians(self.heading))
        return self.x + mm * cos - right * sin, self.y + mm * sin + right * cos

    def roll(self, left_deg, right_deg):
        mm_per_deg = math.pi * self.scene["wheel"] / 360
        self.x, self.y = self.ahead((left_deg + right_deg) / 2 * mm_per_deg)
        self.heading += math.degrees((left_deg - right_deg) * mm_per_deg / self.scene["track"])

    def gyro(self):
        return (self.heading - self.gyro_zero) * self.scene["gyro_full_turn"] / 360

    def tower_in_jaws(self):
        x, y = self.ahead(self.scene["reach"])
        near = [t for t in self.towers if abs(t[0] - x) < 18 and abs(t[1] - y) < 18]
        return near[0] if near else None

    def move(self, op, amount=0):
        assert self.report["started"], "the robot moved before the start button"
        self.report["moves"].append([op, amount])

    def poll(self):
        """Each press lasts a few polls, with a few empty polls before it."""
        if not self.press:
            button = next(self.buttons)
            assert button, "the program waits for a button that nobody will press"
            assert self.scene["ev3"] or button != self.stop_button, "that button ends the program"
            self.report["started"] = button == "CENTER" or "buttons" not in self.scene
            self.report["shown"] = sorted(cell for cell, on in self.pixels.items() if on > 50)
            self.report["light"] = self.light
            self.press = [[], [], [button], [button], []]
        return self.press.pop(0)


def operator(world):
    """The person at the buttons: presses as the scene lists, or follows a calibration."""
    if "buttons" in world.scene:
        yield from world.scene["buttons"]
        yield None

    def nudges(error, tolerance):
        while abs(error()) > tolerance:
            yield "RIGHT" if error() > 0 else "LEFT"
        yield "CENTER"

    x, heading = world.x, world.heading
    yield "CENTER"
    yield from nudges(lambda: x + 880 - world.x, 0.6)
    yield "CENTER"
    yield from nudges(lambda: heading + 1080 - world.heading, 0.6)
    world.towers = [list(world.ahead(world.scene["reach"]))]
    yield from nudges(lambda: 70 - world.jaws, 2)
    for reflection in (12, 84):
        world.surface = reflection
        yield "CENTER"
    while True:
        yield "CENTER"


def constants(*names):
    return type("Constants", (), {name: name for name in names})


Button = constants("LEFT", "RIGHT", "CENTER", "BLUETOOTH", "UP", "DOWN")
Color = constants("GREEN", "ORANGE", "RED")
Direction = constants("CLOCKWISE", "COUNTERCLOCKWISE")
Port = constants("A", "B", "C", "D", "E", "F", "S1", "S2", "S3", "S4")
Stop = constants("HOLD", "COAST")


def wait(time):
    world.clock += time
    if world.wheel_speeds:
        world.roll(*[world.wheel_speeds.get(side, 0) * time / 1000 for side in ("left", "right")])


class StopWatch:
    def __init__(self):
        self._began = world.clock

    def time(self):
        return world.clock - self._began


class Motor:
    def __init__(self, port, positive_direction=Direction.CLOCKWISE):
        self._job, direction = world.scene["ports"][port]
        assert positive_direction == direction, "a motor runs the wrong way"
        self._zero = 17

    def angle(self):
        return world.jaws - self._zero

    def reset_angle(self, angle):
        self._zero = world.jaws - angle

    def run(self, speed):
        assert not (world.claimed and world.scene["ev3"]), "EPERM: the drive base has this motor"
        world.wheel_speeds[self._job] = int(speed)

    def brake(self):
        world.wheel_speeds.pop(self._job, None)

    def run_until_stalled(self, speed, then=Stop.COAST, duty_limit=None):
        assert self._job == "gripper" and speed < 0 and duty_limit and then == Stop.HOLD
        tower = world.tower_in_jaws()
        if tower:
            world.towers.remove(tower)
            world.held = True
            world.move("grab")
        self._jaws_to(30 if world.held else 0, speed)

    def run_target(self, speed, target_angle):
        assert self._job == "gripper" and target_angle + self._zero > 30, "it would never return"
        if world.held:
            world.towers.append(list(world.ahead(world.scene["reach"])))
            world.held = False
            world.move("release")
        self._jaws_to(target_angle + self._zero, speed)

    def run_angle(self, speed, rotation_angle):
        self._jaws_to(world.jaws + rotation_angle, speed)

    def _jaws_to(self, angle, speed):
        world.clock += 1000 * abs(angle - world.jaws) // abs(speed)
        world.jaws = angle


class Ev3DriveBase:
    def __init__(self, left_motor, right_motor, wheel_diameter, axle_track):
        assert (left_motor._job, right_motor._job) == ("left", "right")
        self._wheel, self._track, self._by_gyro = wheel_diameter, axle_track, False

    def settings(self, straight_speed, straight_acceleration, turn_rate, turn_acceleration):
        assert not world.claimed, "EPERM: the robot must be stopped"
        settings = straight_speed, straight_acceleration, turn_rate, turn_acceleration
        world.report["settings"] = settings

    def straight(self, distance):
        self._claim("straight", distance)
        degrees = int(distance) * 360 / (math.pi * self._wheel)
        world.roll(degrees, degrees)

    def turn(self, angle):
        self._claim("turn", angle)
        degrees = int(angle) * self._track / self._wheel
        if self._by_gyro:
            true = int(angle) * 360 / world.scene["gyro_full_turn"]
            degrees = true * world.scene["track"] / world.scene["wheel"]
        world.roll(degrees, -degrees)

    def stop(self):
        world.claimed = False

    def _claim(self, op, amount):
        assert not world.wheel_speeds, "a wheel is still running"
        world.move(op, int(amount))
        world.claimed = True


class DriveBase(Ev3DriveBase):
    def use_gyro(self, use_gyro):
        self._by_gyro = use_gyro
        world.report["gyro_calls"] += 1


class ColorSensor:
    def __init__(self, port):
        self._right = world.scene["ports"][port][1]

    def reflection(self):
        """The sensor sees a spot 8 mm across."""
        at = world.ahead(world.scene["sensors_ahead"], self._right)
        into_line = max(abs((mm + 110) % 220 - 110) for mm in at) - 100
        return world.surface or round(50 - 10 * max(-4, min(4, into_line)))


class GyroSensor:
    def __init__(self, port):
        assert world.scene["ports"][port][0] == "gyro"

    def angle(self):
        return round(world.gyro())

    def reset_angle(self, angle):
        world.gyro_zero = world.heading - angle


class Speaker:
    def beep(self, frequency=500, duration=100):
        world.move("beep")
        beep = {"ms": duration, "towers": [list(t) for t in world.towers], "held": world.held}
        world.report["beeps"].append(beep)


class Buttons:
    def pressed(self):
        return world.poll() if world.scene["ev3"] else set(world.poll())


class Light:
    def on(self, color):
        world.light = color


class Display:
    def pixel(self, row, column, brightness=100):
        assert 0 <= row < 5 and 0 <= column < 5
        world.pixels[row * 5 + column] = brightness

    def char(self, char):
        assert len(char) == 1

    def text(self, text):
        assert isinstance(text, str)


class Screen:
    def clear(self):
        world.pixels = {}

    def draw_box(self, x1, y1, x2, y2, r=0, fill=False):
        assert 0 <= x1 < x2 < 178 and 0 <= y1 < y2 < 128
        if fill:
            world.pixels[(y1 - 4) // 24 * 5 + (x1 - 30) // 24] = 100

    def print(self, *args):
        pass


class Imu:
    def ready(self):
        return world.clock > 2000

    def heading(self):
        return world.gyro()


class System:
    def set_stop_button(self, button):
        world.stop_button = button


class PrimeHub:
    buttons, light, speaker = Buttons(), Light(), Speaker()
    display, imu, system = Display(), Imu(), System()


class EV3Brick:
    buttons, light, speaker, screen = Buttons(), Light(), Speaker(), Screen()


def modules(ev3):
    """What each module of the hub's firmware offers."""
    names = {"Button": Button, "Color": Color, "Direction": Direction, "Port": Port, "Stop": Stop}
    devices = {"Motor": Motor, "ColorSensor": ColorSensor}
    offered = {"parameters": names, "tools": {"wait": wait, "StopWatch": StopWatch}}
    if ev3:
        offered["hubs"] = {"EV3Brick": EV3Brick}
        offered["ev3devices"] = dict(devices, GyroSensor=GyroSensor)
    else:
        offered["hubs"] = {"PrimeHub": PrimeHub, "InventorHub": PrimeHub}
        offered["pupdevices"] = devices
    offered["robotics"] = {"DriveBase": Ev3DriveBase if ev3 else DriveBase}
    return offered


def main(program_file, scenes_file):
    global world
    with open(program_file, "rb") as program, open(scenes_file, "rb") as listed:  # noqa: PTH123
        code = compile(program.read().decode(), program_file, "exec")
        scenes = json.loads(listed.read().decode())
    sys.modules["pybricks"] = type("Package", (), {"__path__": ""})
    for name, contents in modules(scenes[0]["ev3"]).items():
        sys.modules["pybricks." + name] = type("Module", (), contents)
    for scene in scenes:
        world = World(scene)
        exec(code, {"print": world.report["printed"].append})
        world.report["end"] = [world.x, world.y, world.heading]
        world.report["alarm"] = world.light == "RED"
        print(json.dumps(world.report))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
