"""A rehearsal and its trials, as text and as JSON."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from solver.core.reading.numbers import plural
from solver.plugins.life.rounds.advice import Trial, clear_winner
from solver.plugins.life.rounds.rehearsal import REASONS, Rehearsal
from solver.robot.simulator.imperfections import PRESETS

_PLACES_SHOWN = 3  # for each cause


def rehearsal_to_json(rehearsal: Rehearsal, trials: Sequence[Trial]) -> dict[str, object]:
    best = clear_winner(rehearsal, trials)
    return {
        "board": str(rehearsal.plan.board),
        "hub": rehearsal.hub,
        "errors": asdict(rehearsal.errors),
        "seed": rehearsal.seed,
        "runs": rehearsal.runs,
        "perfect": rehearsal.perfect,
        "mean_score": rehearsal.mean_score,
        "mean_seconds": rehearsal.mean_seconds,
        "faults": [each._asdict() for each in rehearsal.faults],
        "trials": [
            {
                "change": change.name,
                "settings": change.settings,
                "perfect": after.perfect if after else None,
                "mean_score": after.mean_score if after else None,
            }
            for change, after in trials
        ],
        "advice": best.change.name if best else None,
    }


def describe_rehearsal(rehearsal: Rehearsal, trials: Sequence[Trial]) -> str:
    plan = rehearsal.plan
    errors = next((name for name, each in PRESETS.items() if each == rehearsal.errors), "your own")
    low, high = _interval(rehearsal.perfect, rehearsal.runs)
    lines = [
        f"Rehearsed {plural(rehearsal.runs, 'round')} of {plan.board} on a simulated "
        f"{rehearsal.hub} hub, with {'no' if errors == 'none' else errors} errors.",
        f"Perfect: {_percent(rehearsal.perfect)}"
        + ("." if errors == "none" else f" (likely between {low:.0%} and {high:.0%})."),
        f"Mean score: {rehearsal.mean_score:.1f} of the plan's {plan.score}.",
    ]
    if rehearsal.mean_seconds is not None:
        took = f"{rehearsal.mean_seconds:.1f} s"
        lines.append(f"A perfect round took {took} on average; the plan allows {plan.seconds:.1f}.")
    return "\n".join([*lines, *_faults(rehearsal), *_trials(rehearsal, trials)]) + "\n"


def _faults(rehearsal: Rehearsal) -> Iterator[str]:
    totals: Counter[str] = Counter()
    for each in rehearsal.faults:
        totals[each.cause] += each.rounds
    if totals:
        yield "\nWhat went wrong first:"
    for cause, total in totals.most_common():
        yield f"{total:6}  {REASONS[cause]}"
        for each in [each for each in rehearsal.faults if each.cause == cause][:_PLACES_SHOWN]:
            where = " at ({},{})".format(*each.cell) if each.cell else ""
            place = f"in generation {each.generation}{where}, as in run {each.first_run}"
            yield f"{each.rounds:12}  {place}"


def _trials(rehearsal: Rehearsal, trials: Sequence[Trial]) -> Iterator[str]:
    if not trials:
        return
    runs = max(each.rehearsal.runs if each.rehearsal else 0 for each in trials)
    yield f"\nPerfect rounds with each change, in {plural(runs, 'round')}:"
    for change, after in trials:
        if after:
            yield f"{_percent(after.perfect):>6}  {change.action} ({after.plan.seconds:.1f} s)"
        else:
            yield f"{'-':>6}  {change.action}: no plan then scores as much"
    if (best := clear_winner(rehearsal, trials)) is None:
        yield "None of these helps by more than chance would."
        return
    yield f"What helps most: {best.change.action}."
    for section, keys in best.change.settings.items():
        settings = ", ".join(f"{key} = {json.dumps(value)}" for key, value in keys.items())
        yield f"  In [{section}]: {settings}"


def _percent(share: float) -> str:
    """Rounded down, so that 100% means every round."""
    return f"{math.floor(round(1000 * share, 6)) / 10:g}%"


def _interval(share: float, runs: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest near 0 and 1."""
    pull = 1.96**2 / runs
    middle = share + pull / 2
    spread = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return max(0, middle - spread) / (1 + pull), (middle + spread) / (1 + pull)
