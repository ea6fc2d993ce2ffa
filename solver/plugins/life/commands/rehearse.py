"""`solver life rehearse`: how often a round succeeds on an imperfect table."""

from collections.abc import Mapping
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
    HubName,
    Partial,
    RobotFile,
)
from solver.plugins.life.commands.pages import ROUND_FORMATS, round_viewer
from solver.plugins.life.commands.robot import (
    EXAMPLE_BOARD,
    BoardNumber,
    note_shortfalls,
    plan_one,
)

if TYPE_CHECKING:
    from solver.robot.simulator.imperfections import Imperfections

app = command_group()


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
    from solver.plugins.life.rounds.rehearsal_report import describe_rehearsal, rehearsal_to_json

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
