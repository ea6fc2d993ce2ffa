"""The documented model written plainly: Dijkstra over whole states, a step at a time."""

import cmath
import heapq
import math
from functools import cache
from itertools import count, pairwise, product

from solver.robot.simulator.world import BadStepError, Tower, World
from solver.robot.steps import BEEP, GRAB, RELEASE, Pose, Step


def replayer_allows(world, pose, step, loaded, cell, angle=0):
    """Whether one move may pass one tower (or, for None, stays in the room)."""
    world.pose, world.holding = pose, loaded
    world.towers = () if cell is None else (Tower(*world.table.centre(cell), angle),)
    try:
        world.play(step)
    except BadStepError:
        return False
    return True


def misses_disc(world, pose, step, loaded, cell):
    """The same for the disc around a tower, with a turn tried at every degree."""
    robot, table = world.profile, world.table
    offset = complex(*table.centre(cell)) - complex(*pose[:2])
    seen = offset / cmath.rect(1, math.radians(pose.heading_deg))
    back, forward = min(step.mm, 0), max(step.mm, 0)
    on_centre_line = abs(seen.imag) < 0.01 and seen.real - forward > robot.gripper.reach_mm - 0.01
    if step.mm and on_centre_line and not loaded:
        return True
    if step.deg and abs(seen) > 300:
        return True
    angles = range(min(step.deg, 0), max(step.deg, 0) + 1)
    return all(
        math.hypot(
            max(box.back + back - at.real, at.real - box.front - forward, 0),
            max(abs(at.imag) - box.right, 0),
        )
        >= robot.body.clearance_mm + table.tower_mm / math.sqrt(2)
        for box in robot.footprint(loaded=loaded)
        for at in (seen / cmath.rect(1, math.radians(angle)) for angle in angles)
    )


def stops(robot, table, degrees, dock_degrees, outer_lanes):
    """Each point where the robot may stop, with the headings in which it may drive there."""
    right, bottom = table.centre(table.cells[-1])
    xs, ys = (range(-220, far + 221, 110) for far in (right, bottom))
    found = {point: set(range(0, 360, degrees)) for point in product(xs, ys)}
    xs, ys = (
        [*main, *(at for mm in outer_lanes for at in (-mm, far + mm))]
        for main, far in ((xs, right), (ys, bottom))
    )
    for point in product(xs, ys):
        found.setdefault(point, {0, 90, 180, 270})
    for cell, heading in product(table.cells, range(0, 360, dock_degrees)):
        dock = Pose(*table.centre(cell), heading).ahead(-robot.gripper.reach_mm)
        found.setdefault(dock, set()).update({heading, (heading + 180) % 360})
    return found


def exhaustive_seconds(robot, table, series, *, turning=False, outer_lanes=()):
    """With `turning`, towers are also served on diagonals, and so count as discs."""
    degrees = 45 if robot.drive.diagonals else 90
    points = stops(robot, table, degrees, 45 if turning else 90, outer_lanes)
    world, order, seconds_of = World(robot, table, 0), count(), cache(robot.seconds)
    used = [cell for cell in table.cells if any(each >> cell & 1 for each in series)]

    @cache
    def moves_from(pose, loaded):
        """Each step's time, its end, and the cells in its way, which are those of its parts."""
        moves = []
        for chain in chains_from(pose):
            at, in_the_way, mm, deg = pose, 0, 0, 0
            for part, end in chain:
                if (cells := sweep(at, part, loaded)) is None:
                    break
                at, in_the_way, mm, deg = end, in_the_way | cells, mm + part.mm, deg + part.deg
                if end.heading_deg in points[end[:2]]:
                    moves.append((seconds_of(Step(part.op, mm, deg)), end, in_the_way))
        return moves

    @cache
    def chains_from(pose):
        """Right, left, forward and back: each shortest step in turn, and where it ends."""
        here, heading, chains = pose[:2], pose.heading_deg, []
        for turn in (degrees, -degrees):
            headings = [(heading + turn * parts) % 360 for parts in range(1, 360 // degrees)]
            chains.append([(Step("turn", deg=turn), Pose(*here, each)) for each in headings])
        origin, facing = complex(*here), cmath.rect(1, math.radians(heading))
        lane = {
            offset.real: Pose(*point, heading)
            for point, headings in points.items()
            if heading in headings
            and abs((offset := (complex(*point) - origin) / facing).imag) < 0.01
        }
        for way in (1, -1):
            distances = pairwise([0, *sorted((mm for mm in lane if way * mm > 0), key=abs)])
            chains.append([(Step("straight", mm=round(b - a, 6)), lane[b]) for a, b in distances])
        return chains

    @cache
    def sweep(pose, step, loaded):
        """The cells in a move's way; None if a wall is, or it leaves the room."""
        if not replayer_allows(world, pose, step, loaded, None):
            return None
        allows = misses_disc if turning or (step.mm and pose.heading_deg % 90) else replayer_allows
        return sum(1 << at for at in used if not allows(world, pose, step, loaded, at))

    @cache
    def seat(pose):
        at = pose.ahead(robot.gripper.reach_mm)
        return sum(1 << cell for cell in used if math.dist(at, table.centre(cell)) < 0.01)

    heap, seen = [(0, 0, (1, series[0], 0, False, robot.start.pose))], set()
    while heap:
        seconds, _, state = heapq.heappop(heap)
        generation, standing, turned, loaded, pose = state
        if generation == len(series):
            return seconds
        if state in seen:
            continue
        seen.add(state)
        options = [
            (time, (generation, standing, turned, loaded, end))
            for time, end, in_the_way in moves_from(pose, loaded)
            if not in_the_way & standing
        ]
        target, cell = series[generation], seat(pose) if turning or not pose.heading_deg % 90 else 0
        turns = cell if pose.heading_deg % 90 else 0
        if loaded and cell & target & ~standing:
            options.append(
                (robot.seconds(RELEASE), (generation, standing | cell, turned | turns, False, pose))
            )
        if not loaded and cell & standing & ~target and turned & cell == turns:
            options.append(
                (robot.seconds(GRAB), (generation, standing ^ cell, turned ^ turns, True, pose))
            )
        if standing == target:
            options.append((robot.seconds(BEEP), (generation + 1, *state[1:])))
        for time, following in options:
            if following not in seen:
                heapq.heappush(heap, (seconds + time, next(order), following))
    return None
