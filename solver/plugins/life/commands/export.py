"""`solver life export`, `calibrate` and `rehearse`: programs for the robot's hub."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from solver.core.command_line import JsonFlag, OutputFile, command_group, examples, with_options
from solver.core.errors import InputError, suggestion
from solver.core.output import envelope, json_line, writing
from solver.core.terminal import progress_bar, say
from solver.plugins.life.commands.inputs import Inputs
from solver.plugins.life.commands.options import (
    BOARD_OPTIONS,
    FILE_OPTIONS,
    AllBoards,
    Boards,
    Generations,
    Partial,
    RobotFile,
)
from solver.plugins.life.commands.pages import ROUND_FORMATS, round_viewer
from solver.plugins.life.commands.robot import (
    EXAMPLE_BOARD,
    BoardNumber,
    note_shortfalls,
    plan_each,
    plan_one,
    say_no_plans,
)

if TYPE_CHECKING:
    from solver.robot.simulator.imperfections import Imperfections

_PROJECT = ".llsp3"
_SUFFIXES = {"spike": (".py", _PROJECT), "json": (".json", ".jsonl"), "csv": (".csv",)}

HubName = Annotated[
    str | None,
    typer.Option("--to", metavar="HUB", help="pybricks, ev3 or spike. The default is the robot's."),
]

app = command_group()


@app.command(
    epilog=examples(
        f"solver life export {EXAMPLE_BOARD} --to pybricks --output main.py",
        "solver life export --all --robot robot.toml --output main.py",
        "solver life export plan.json --to spike --output main.llsp3",
        "solver life export plan.json --to csv",
    )
)
@with_options(BOARD_OPTIONS)
def export(
    boards: Boards = None,
    to: Annotated[
        str | None,
        typer.Option(
            "--to",
            metavar="TARGET",
            help="pybricks, ev3, spike, json, csv, pddl, pddl-domain, pddl-problem or pddl-plan. "
            "The default is a program for the robot's hub.",
        ),
    ] = None,
    robot: RobotFile = None,
    every: AllBoards = False,
    generations: Generations = None,
    partial: Partial = False,
    output: OutputFile = None,
    *,
    options: Mapping[str, str],
) -> None:
    """Plan, replay and export. Several boards give one program that asks for the board."""
    from solver.plugins.life.rounds.export import HUBS, TARGETS, checked_target, export_numbered
    from solver.plugins.life.rounds.plan import Plan

    inputs = Inputs(options)
    entries = inputs.entries_or_all(boards, every)
    shortened = generations not in (None, entries[0].regulations.generations)
    inputs.refuse_changing_plans(entries, robot, shortened, done="exported")
    profile = inputs.robot(robot, entries)
    to = _target(to, output)
    if not any(each.stored for each in entries):
        checked_target(to, profile, TARGETS)
    with _exporting(output, to) as put:
        results = plan_each(entries, profile, robot, generations=generations, partial=partial)
        failed = say_no_plans(results)
        plans = {number: each for number, each in enumerate(results, 1) if isinstance(each, Plan)}
        if plans:
            put(export_numbered(plans, to))
    note_shortfalls(results)
    if to in (None, *HUBS) and any(not each.robot.tracks for each in plans.values()):
        say(
            "note: this robot does not track the lines, so small errors add up on a real table; "
            "'solver life rehearse' shows how often a round then fails, and what would help"
        )
    raise typer.Exit(1 if failed else 0)


@app.command(epilog=examples("solver life calibrate --robot robot.toml --output calibrate.py"))
@with_options(FILE_OPTIONS)
def calibrate(
    to: HubName = None,
    robot: RobotFile = None,
    output: OutputFile = None,
    *,
    options: Mapping[str, str],
) -> None:
    """Export a program that measures the wheels, the gripper, the gyro and the sensors."""
    from solver.plugins.life.rounds.export import calibration_program

    inputs, to = Inputs(options), _target(to, output)
    program = calibration_program(robot=inputs.robot(robot), to=to, regulations=inputs.regulations)
    with _exporting(output, to) as put:
        put(program)


@app.command(
    epilog=examples(
        f"solver life rehearse {EXAMPLE_BOARD} --robot puzzles/robot-recommended.toml",
        "solver life rehearse plan.json --errors careful --watch failed.html",
    )
)
@with_options(BOARD_OPTIONS)
def rehearse(
    board: Annotated[
        str, typer.Argument(metavar="BOARD", help="Rows joined by /, or a file of a board or plan.")
    ],
    robot: RobotFile = None,
    errors: Annotated[
        str,
        typer.Option(
            "--errors",
            metavar="ERRORS",
            help="none, careful, ordinary, or a file such as puzzles/robot-errors.toml.",
        ),
    ] = "ordinary",
    runs: Annotated[int, typer.Option("--runs", metavar="N", help="How many rounds.")] = 100,
    seed: Annotated[
        str, typer.Option("--seed", metavar="SEED", help="The same seed gives the same rounds.")
    ] = "0",
    to: HubName = None,
    watch: Annotated[
        Path | None,
        typer.Option("--watch", metavar="FILE", help="Write a page of the commonest failure."),
    ] = None,
    run: Annotated[
        int | None, typer.Option("--run", metavar="N", help="The round to watch, if not that one.")
    ] = None,
    number: BoardNumber = None,
    partial: Partial = False,
    as_json: JsonFlag = False,
    output: OutputFile = None,
    *,
    options: Mapping[str, str],
) -> None:
    """Play the exported program many times on an imperfect table, and say what would help."""
    from solver.plugins.life.rounds.advice import try_changes
    from solver.plugins.life.rounds.rehearsal import check_runs, rehearse_plan
    from solver.plugins.life.rounds.verdict import describe_rehearsal, rehearsal_to_json

    inputs = Inputs(options)
    figures = _imperfections(inputs, errors)
    check_runs(runs)
    if run is not None and not (watch and 1 <= run <= runs):
        raise InputError(f"--run chooses a round from 1 to {runs} for --watch FILE")
    if watch and output and watch.resolve() == output.resolve():
        raise InputError("--watch and --output name the same file")
    show = round_viewer(watch)
    with writing(output) as put, writing(watch, ROUND_FORMATS) as put_page:
        plan = plan_one(inputs, board, robot, partial=partial, done="rehearsed", number=number)
        note_shortfalls([plan])
        with progress_bar("rehearsing") as progress:
            result = rehearse_plan(
                plan, errors=figures, runs=runs, seed=seed, to=to, progress=progress
            )
        with progress_bar("trying changes") as progress:
            trials = try_changes(result, progress)
        if as_json:
            put(json_line(envelope("life-rehearsal", rehearsal_to_json(result, trials))))
        else:
            put(describe_rehearsal(result, trials))
        if watch:
            if not (run or result.faults):
                say(f"note: no round failed, so {watch} shows the first")
            run = run or (result.faults[0].first_run if result.faults else 1)
            put_page(show(plan, result.replay(run), team="", title=f"Rehearsed round {run}"))


def _imperfections(inputs: Inputs, text: str) -> "Imperfections":
    from solver.robot.simulator.imperfections import PRESETS, parse_imperfections

    if (name := text.strip().lower()) in PRESETS:
        return PRESETS[name]
    if text.isalpha() and not Path(text).exists():
        raise InputError(f"--errors {text} is no file; {suggestion(name, PRESETS)}")
    return parse_imperfections(inputs.source(text))


def _target(to: str | None, output: Path | None) -> str | None:
    """A name that only the SPIKE app opens is enough to ask for its program."""
    if to is None and output and output.suffix.lower() == _PROJECT:
        return "spike"
    return None if to is None else to.lower()


@contextmanager
def _exporting(output: Path | None, to: str | None) -> Iterator[Callable[[str], None]]:
    from solver.robot.export.spike_project import spike_project

    suffixes = _SUFFIXES.get(to or "", (".pddl",) if "pddl" in (to or "") else (".py",))
    with writing(output, suffixes, "or choose another target with --to") as put:
        if output and output.suffix.lower() == _PROJECT:
            yield lambda program: put(spike_project(program, output.stem))
        else:
            yield put
