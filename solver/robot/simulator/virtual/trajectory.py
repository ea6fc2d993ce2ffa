"""Where a motor's controller wants the motor to be, as time passes. Degrees and seconds."""

from math import sqrt

FOREVER = float("inf")


class Trajectory:
    """A series of phases of constant acceleration. The last has none, and never ends.

    The motor comes to rest on `target` at the time `end`. `peak_speed` is the most that it
    reaches, and `limits` are the speed and the acceleration that it was told to keep to.
    """

    def __init__(self, now: float, angle: float, speed: float = 0) -> None:
        self._phases = [(now, angle, speed, 0.0)]  # each one's start, and its acceleration
        self.end, self.target, self.peak_speed = now, angle, abs(speed)
        self.limits = 0.0, 0.0

    def angle(self, time: float) -> float:
        began, angle, speed, acceleration = self._phase(time)
        return angle + (time - began) * (speed + (time - began) * acceleration / 2)

    def speed(self, time: float) -> float:
        began, _, speed, acceleration = self._phase(time)
        return speed + (time - began) * acceleration

    def towards(self, target: float, top_speed: float, acceleration: float) -> "Trajectory":
        """Come to rest at the target as soon as possible, even if that means passing it first."""
        _, angle, speed, _ = self._phases[-1]
        way = 1 if target - angle >= speed * abs(speed) / (2 * acceleration) else -1
        peak = min(top_speed, sqrt(abs(acceleration * way * (target - angle) + speed**2 / 2)))
        if peak:
            self._ramp(way * peak, acceleration)
            began, angle, speed, _ = self._phases[-1]
            cruise = max(0, way * (target - angle) / peak - peak / (2 * acceleration))
            self._phases.append((began + cruise, angle + speed * cruise, speed, 0))
        self._ramp(0, acceleration)
        self.end, self.target, self.limits = self._phases[-1][0], target, (top_speed, acceleration)
        return self

    def running(self, speed: float, acceleration: float) -> "Trajectory":
        """Reach this speed, and keep it."""
        self._ramp(speed, acceleration)
        self.end = FOREVER
        return self

    def _ramp(self, wanted: float, rate: float) -> None:
        began, angle, speed, _ = self._phases.pop()
        takes = abs(wanted - speed) / rate
        self._phases.append((began, angle, speed, rate if wanted > speed else -rate))
        self._phases.append((began + takes, angle + takes * (speed + wanted) / 2, wanted, 0))
        self.peak_speed = max(self.peak_speed, abs(wanted))

    def _phase(self, time: float) -> "tuple[float, float, float, float]":
        found = self._phases[0]
        for phase in self._phases:
            if phase[0] > time:
                break
            found = phase
        return found
