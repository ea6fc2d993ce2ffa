"""Input past a limit is refused clearly, even with little memory and time."""

import os
import sys

import pytest

from tests.commands import refusal, solver

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")


def cap_memory_and_time():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (500 * 2**20, 500 * 2**20))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


FILES = {
    "digits.txt": "1" * 10**6 + " 2\n3 4\n",
    "exponent.txt": "1e999999999 2\n3 4\n",
    "nested.toml": 'kind = "life-search"\na = ' + "[" * 10**5 + "]" * 10**5,
    "run.rle": "x = 5, y = 5\n99999999999999o!\n",
    "size.rle": "x = 99999999, y = 99999999\no!\n",
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_past_a_limit(name, tmp_path):
    (tmp_path / name).write_text(FILES[name], encoding="utf-8")
    message = refusal("solve", tmp_path / name, preexec_fn=cap_memory_and_time)
    assert name in message
    assert "the limit is" in message


def test_a_huge_file_is_not_read(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as stream:
        stream.truncate(2**32)
    assert "256 MiB" in refusal("solve", tmp_path / "huge.txt", preexec_fn=cap_memory_and_time)


@pytest.mark.parametrize(
    "command",
    [
        "life enumerate --size 100000x100000",
        "life enumerate --generations 1000000000",
        "sandpile identity 1000000x1000000",
        "sandpile pile 99999999999999999999",
    ],
)
def test_an_option_past_a_limit(command):
    assert "the limit is" in refusal(*command.split(), preexec_fn=cap_memory_and_time)


def test_a_library_that_cannot_load_is_an_error_and_not_an_empty_answer(tmp_path):
    (tmp_path / "llvmlite.py").write_text("raise OSError('failed to map segment')", "utf-8")
    broken = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = solver("life", "enumerate", "--engine", "sweep", env=broken, code=2)
    assert "failed to map segment" in done.stderr
