"""Running the real command, as a user would."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PUZZLES = ROOT / "puzzles"
RESULTS = ROOT / "results"
FIXTURES = ROOT / "tests" / "fixtures"
SOLVER = [sys.executable, "-m", "solver"]


def solver(*arguments, stdin="", code=0, **options):
    """Run `solver`, and check its exit code (unless None) and that it shows no traceback."""
    done = subprocess.run(
        [*SOLVER, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert code is None or done.returncode == code, (done.returncode, done.stderr)
    return done


def result_of(*arguments, **options):
    """The `result` that a command prints with `--json`."""
    return json.loads(solver(*arguments, "--json", **options).stdout)["result"]


def refusal(*arguments, **options):
    """The message with which a command refuses bad input."""
    done = solver(*arguments, code=2, **options)
    assert done.stdout == ""
    assert len([line for line in done.stderr.splitlines() if not line.startswith("note:")]) <= 2
    return done.stderr
