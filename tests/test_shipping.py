"""The built package works away from the checkout, and the stored results are fresh."""

import os
import shutil
import subprocess
import sys

from tests.commands import PUZZLES, RESULTS, ROOT, solver

BLINKER = "...../...../.###./...../....."


def test_a_wheel_works_outside_the_checkout_with_nowhere_to_cache(tmp_path):
    project, site = tmp_path / "project", tmp_path / "site"
    shutil.copytree(
        ROOT / "solver", project / "solver", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, project)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "wheel", *offline, "--wheel-dir", tmp_path, project], check=True)
    subprocess.run(
        [*pip, "install", *offline, "--target", site, *tmp_path.glob("*.whl")], check=True
    )

    def files(folder):
        found = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
        return {path.relative_to(folder) for path in found}

    assert files(site / "solver") == files(project / "solver")
    # Not even the superuser can make a folder inside a file.
    settings = {"PYTHONPATH": str(site), "NUMBA_CACHE_DIR": str(project / "LICENSE" / "cache")}
    strict = {"PYTHONWARNDEFAULTENCODING": "1", "PYTHONWARNINGS": "error::EncodingWarning:solver"}
    away = {"cwd": tmp_path, "env": os.environ | settings | strict}
    where = [sys.executable, "-c", "import solver; print(solver.__file__)"]
    assert subprocess.check_output(where, encoding="utf-8", **away).startswith(str(site))
    assert solver("life", "enumerate", "--size", "4x4", "--count", **away).stdout == "32\n"
    assert solver("life", "enumerate", "--engine", "sweep", "--count", **away).stdout == "646\n"
    assert "Score: 120" in solver("life", "plan", BLINKER, **away).stdout
    stored_plan = PUZZLES / "robot-plan.json"  # planning again would compile again
    assert "DriveBase" in solver("life", "export", stored_plan, **away).stdout
    assert "<svg" in solver("life", "sheet", BLINKER, **away).stdout
    assert "part 1: 134" in solver("solve", PUZZLES / "lagoon-castle.txt", **away).stdout


def test_the_census_counts_are_not_stale():
    printed = subprocess.check_output(
        [sys.executable, RESULTS / "census_counts.py", "7"], encoding="utf-8"
    )
    *rebuilt, last = (RESULTS / "census-counts.csv").read_text(encoding="utf-8").splitlines()
    assert printed.splitlines() == rebuilt
    size, boards, _, *by_towers = last.split(",")
    assert (size, int(boards), sum(map(int, by_towers))) == ("8x8", 13_046_714, 13_046_714)
