"""Checks the fakes against the `pybricks` that is first on the path: `python signatures.py HUB`.

A call that a fake accepts must be one that the real class accepts, with the same meaning.
"""

import importlib
import inspect
import sys

import fake_hub

NOT_ON = {"prime": {"UP", "DOWN", "S1", "S2", "S3", "S4"}, "ev3": {"BLUETOOTH", "E", "F"}}


def compare(fake, real, path, skip):
    """Yield each path that was checked."""
    if inspect.isroutine(fake):
        ours, theirs = (list(inspect.signature(f).parameters.values()) for f in (fake, real))
        if [p.kind for p in theirs[1:]] == [inspect.Parameter.VAR_POSITIONAL]:
            # Overloads: the first line of the docstring has the parameters.
            named = inspect.getdoc(real).splitlines()[0]
            assert named.endswith(f"({', '.join(p.name for p in ours[1:])})"), path
        else:
            assert [p.name for p in ours] == [p.name for p in theirs[: len(ours)]], path
            optional = [p.default is not p.empty for p in ours] + [True] * len(theirs)
            for parameter, may_be_left_out in zip(theirs, optional, strict=False):
                assert not may_be_left_out or parameter.default is not parameter.empty, path
    elif not isinstance(fake, str):
        own_init = inspect.isclass(fake) and fake.__init__ is not object.__init__
        for name in dir(fake):
            if name not in skip and (name[0] != "_" or (name == "__init__" and own_init)):
                yield from compare(getattr(fake, name), getattr(real, name), f"{path}.{name}", skip)
    yield path


for module, contents in fake_hub.modules(ev3=sys.argv[1] == "ev3").items():
    real = importlib.import_module(f"pybricks.{module}")
    for name, fake in contents.items():
        print(*compare(fake, getattr(real, name), name, NOT_ON[sys.argv[1]]), sep="\n")
