"""Checks the fakes against the `pybricks` package: `python signatures.py HUB [ITS_FOLDER]`.

A call that a fake accepts must be one that the real class accepts, with the same meaning.
"""

import importlib
import inspect
import sys
from random import Random
from types import ModuleType

from solver.robot.profile import Profile
from solver.robot.simulator.imperfections import Imperfections
from solver.robot.simulator.program_runner import describe_run
from solver.robot.simulator.virtual.conditions import Conditions
from solver.robot.simulator.virtual.robot import VirtualRobot
from solver.robot.simulator.virtual.running import MODULES
from solver.robot.table import Table

ARGUMENTS = {"PrimeHub": (), "EV3Brick": (), "Motor": ("A",)}  # their parts come with an instance


def compare(fake, real, path):
    """Yield each path that was checked."""
    if inspect.isroutine(fake):
        ours, theirs = (
            [each for each in inspect.signature(f).parameters.values() if each.name != "self"]
            for f in (fake, real)
        )
        names = [each.name for each in ours]
        if [each.kind for each in theirs] == [inspect.Parameter.VAR_POSITIONAL]:
            # Overloads: the first lines of the docstring have the parameters.
            forms = inspect.getdoc(real).split("\n\n")[0]
            assert f"({', '.join(names)})" in forms, path
        else:
            assert names == [each.name for each in theirs[: len(ours)]], path
            assert all(each.default is not each.empty for each in theirs[len(ours) :]), path
    elif not isinstance(fake, str):
        if inspect.isclass(fake) and object.__init__ not in (fake.__init__, real.__init__):
            yield from compare(fake.__init__, real.__init__, f"{path}.__init__")
        whole = fake(*ARGUMENTS[path]) if path in ARGUMENTS else fake
        for name in dir(whole):
            if name[0] != "_":
                yield from compare(getattr(whole, name), getattr(real, name), f"{path}.{name}")
    yield path


if sys.argv[2:]:  # 2.0 has no __init__.py, so a newer one would win wherever it is on the path
    sys.modules["pybricks"] = ModuleType("pybricks")
    sys.modules["pybricks"].__path__ = [f"{sys.argv[2]}/pybricks"]

robot = VirtualRobot(
    Conditions(describe_run(Profile(), Table(), 0, Imperfections(), 300), Random(0)), []
)
for module, fakes in MODULES[sys.argv[1]](robot).items():
    if module.startswith("pybricks."):
        for name in (name for name in dir(fakes) if name[0] != "_"):
            real = getattr(importlib.import_module(module), name)
            print(*compare(getattr(fakes, name), real, name), sep="\n")
