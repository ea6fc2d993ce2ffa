"""The promise that programs keep working.

Each line of fixtures/surface.txt is something that users may rely on, so none may ever go. To add
to it, run `python -m tests.test_surface > tests/fixtures/surface.txt`; the diff must only add.
"""

import dataclasses
import enum
import inspect
import os
import subprocess
import sys

import pytest
import typer

import solver as package
from solver.cli import build_app
from tests.commands import FIXTURES, refusal, solver


def commands(command=None, path="solver"):
    command = command or typer.main.get_command(build_app())
    yield path, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def parameters(name, function):
    yield f"{name}()"
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name == "_stated":  # only `dataclasses.replace` passes it
            continue
        where = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"argument {place}"
        need = "required" if parameter.default is parameter.empty else "optional"
        plain = isinstance(parameter.default, int | float | str | None)
        default = f"default {parameter.default!r}" if plain else need
        yield f"{name}({parameter.name}): {where}, {default}"


def surface():
    for name in package.__all__:
        value = getattr(package, name)
        if not inspect.isclass(value):
            yield from parameters(name, value)
            continue
        yield name
        if not issubclass(value, enum.Enum | Warning):
            yield from parameters(name, value)
        fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
        for member in {*vars(value), *(field.name for field in fields)}:
            if not member.startswith("_"):
                inner = getattr(value, member, None)
                is_method = inspect.isroutine(inner) and member not in {f.name for f in fields}
                yield from (
                    parameters(f"{name}.{member}", inner)
                    if is_method and callable(inner)
                    else [f"{name}.{member}"]
                )
    for path, command in commands():
        yield path
        for parameter in command.params:
            if parameter.param_type_name == "argument":
                yield f"{path} <{parameter.name}>"
            else:
                yield from (f"{path} {flag}" for flag in parameter.opts)


def test_the_public_surface_is_the_pinned_one():
    pinned = set((FIXTURES / "surface.txt").read_text(encoding="utf-8").splitlines())
    assert pinned - set(surface()) == set(), "this breaks programs that rely on it"
    assert set(surface()) - pinned == set(), "an addition is permanent: pin it if it is meant"


def test_every_help_has_an_example():
    assert [path for path, command in commands() if "solver " not in (command.epilog or "")] == []
    assert "Examples:\n    solver life check" in solver("life", "check", "--help").stdout


def test_version_and_completion():
    assert solver("--version").stdout.startswith("solver 0.")
    asking = {
        "_SOLVER_COMPLETE": "complete_bash",
        "COMP_WORDS": "solver life en",
        "COMP_CWORD": "2",
    }
    assert solver(env=os.environ | asking).stdout.split() == ["enumerate"]


def test_a_usage_error_is_short():
    assert "--sizes" in refusal("life", "enumerate", "--sizes", "4")


@pytest.mark.parametrize("arguments", [["--help"], ["life", "check", "...../" * 4 + ".###."]])
def test_light_commands_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "solver", *arguments]
    log = subprocess.run(command, capture_output=True, encoding="utf-8").stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & {"pysat", "networkx", "numba", "numpy", "scipy", "PIL", "jinja2"}


if __name__ == "__main__":
    print(*sorted(set(surface())), sep="\n")
