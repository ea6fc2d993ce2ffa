"""Running the real command, as a user would."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from solver.cli import run_command

ROOT = Path(__file__).parent.parent
PUZZLES = ROOT / "puzzles"
RESULTS = ROOT / "results"
FIXTURES = ROOT / "tests" / "fixtures"
SOLVER = [sys.executable, "-m", "solver"]


def solver(*arguments, stdin="", code=0, new_process=False, **options):
    """Run `solver`, and check its exit code (unless None) and that it shows no traceback.

    Starting Python costs more than most commands, so it runs in this process unless `new_process`
    or one of `subprocess.run`'s options is given.
    """
    words = list(map(str, arguments))
    if new_process or options:
        options |= {"capture_output": True, "encoding": "utf-8", "timeout": 300}
        done = subprocess.run([*SOLVER, *words], input=stdin, **options)
    else:
        done = in_this_process(words, stdin)
    assert "Traceback" not in done.stderr, done.stderr
    assert code is None or done.returncode == code, (done.returncode, done.stderr)
    return done


def in_this_process(words, stdin):
    typed, out, err = (io.TextIOWrapper(io.BytesIO(b), "utf-8") for b in (stdin.encode(), b"", b""))
    with patch("sys.stdin", typed), redirect_stdout(out), redirect_stderr(err):
        code = run_command(words)
    out.seek(0)
    err.seek(0)
    return subprocess.CompletedProcess(words, code, out.read(), err.read())


def result_of(*arguments, **options):
    """The `result` that a command prints with `--json`."""
    return json.loads(solver(*arguments, "--json", **options).stdout)["result"]


def refusal(*arguments, **options):
    """The message with which a command refuses bad input."""
    done = solver(*arguments, code=2, **options)
    assert done.stdout == ""
    assert len([line for line in done.stderr.splitlines() if not line.startswith("note:")]) <= 2
    return done.stderr
