"""Stopping, resuming and spreading a census."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from tests.commands import FIXTURES, SOLVER, refusal, solver

CENSUS = ["life", "enumerate", "--towers", "6-8", "--format", "csv"]
ENDLESS = ["life", "enumerate", "--size", "7x7", "--towers", "10"]

posix_only = pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")


@pytest.fixture(scope="module")
def plain():
    return solver(*CENSUS, "--engine", "sweep").stdout


def start(*arguments, program=SOLVER):
    return subprocess.Popen(
        [*program, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def lines_in(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


@posix_only
def test_a_run_goes_on_after_each_kind_of_stop(tmp_path, plain):
    saved, output = tmp_path / "saved", tmp_path / "boards.csv"
    output.write_text("old", encoding="utf-8")
    command = [*CENSUS, "--checkpoint", saved]
    for sent, code in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
        enough = lines_in(saved) + 4
        process = start(*command, "--output", output)
        wait_for(lambda enough=enough: lines_in(saved) >= enough)
        process.send_signal(sent)
        assert "Traceback" not in process.communicate()[1]
        assert process.returncode == code
        assert output.read_text(encoding="utf-8") == "old"
    assert "goes on" in solver(*command, "--timeout", "0.01", code=3).stderr
    assert solver(*command).stdout == plain
    cubes = [json.loads(line)["cube"] for line in saved.read_bytes().splitlines()[1:]]
    assert sorted(cubes) == list(range(len(cubes)))


def test_torn_and_altered_lines_are_searched_again(tmp_path):
    saved = tmp_path / "saved"
    command = ["life", "enumerate", "--size", "4x4", "--checkpoint", saved]
    whole = solver(*command).stdout
    saved.write_bytes(saved.read_bytes().replace(b'"boards": "', b'"boards": "1', 4)[:-9])
    assert solver(*command).stdout == whole
    assert solver(*command).stdout == whole


@pytest.mark.parametrize("engine", ["sat", "sweep"])
def test_a_checkpoint_of_format_1_goes_on(tmp_path, engine, plain):
    saved = shutil.copy(FIXTURES / "v1" / f"checkpoint-{engine}.jsonl", tmp_path / "saved")
    assert solver(*CENSUS, "--engine", engine, "--checkpoint", saved).stdout == plain
    cubes = [json.loads(line)["cube"] for line in saved.read_bytes().splitlines()[1:]]
    assert sorted(cubes) == list(range(len(cubes)))


def test_a_foreign_checkpoint_is_refused_and_kept(tmp_path):
    saved = tmp_path / "saved"
    command = ["life", "enumerate", "--checkpoint", saved, "--size", "3x3"]
    solver(*command)
    before = saved.read_bytes()
    assert "another search" in refusal(*command, "--allow-still")
    assert "--engine sat" in refusal(*command, "--engine", "sweep")
    assert "is an input" in refusal(*command, "--output", saved)
    assert saved.read_bytes() == before
    saved.write_bytes(before.replace(b'"format": 1', b'"format": 2'))
    assert "newer format" in refusal(*command)
    saved.write_bytes(b"a shopping list")
    assert "not a checkpoint" in refusal(*command)


def test_a_time_limit_never_passes_off_a_part_as_the_whole():
    done = solver(*ENDLESS, "--timeout", "0.5", code=3)
    assert done.stdout.startswith("Incomplete")
    printed = json.loads(solver(*ENDLESS, "--timeout", "0.5", "--json", code=3).stdout)
    assert (printed["status"], printed["result"]["complete"]) == ("limit", False)
    assert "Incomplete" in solver(*ENDLESS, "--timeout", "0.5", "--count", code=3).stderr


def test_a_hopeless_census_says_so_at_the_start():
    message = refusal("life", "enumerate", "--size", "12x12")
    assert "years" in message
    assert "--limit" in message
    assert "--engine sweep would take" in solver(*ENDLESS, "--timeout", "0.1", code=3).stderr


@posix_only
def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(tmp_path, plain):
    pytest.importorskip("distributed")
    dask, contact, saved = [sys.executable, "-m", "dask"], tmp_path / "contact", tmp_path / "saved"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    cluster = [start("scheduler", *local, "--port", 0, "--scheduler-file", contact, program=dask)]
    try:
        wait_for(lambda: contact.exists() and contact.read_bytes().endswith(b"}"))
        address = json.loads(contact.read_bytes())["address"]
        for _ in range(2):
            options = ["--nthreads", 1, "--no-nanny", "--local-directory", tmp_path]
            cluster.append(start("worker", address, *local, *options, program=dask))
        for worker in cluster[1:]:
            assert any("Registered to" in line for line in worker.stderr)
        census = start(*CENSUS, "--scheduler", address, "--checkpoint", saved)
        cluster.append(census)
        wait_for(lambda: lines_in(saved) > 5)
        cluster[1].kill()
        cubes = json.loads(saved.read_bytes().splitlines()[0])["cubes"]
        assert lines_in(saved) <= cubes, "the worker must die midway"
        assert census.communicate(timeout=200)[0] == plain
        assert census.returncode == 0
        assert solver(*CENSUS, "--scheduler", address, "--engine", "sweep").stdout == plain
    finally:
        for process in cluster:
            process.kill()
            process.wait()
