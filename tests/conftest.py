"""Settings that every test process shares."""

import gc
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads only burn CPU time
gc.set_threshold(100_000)  # as the command does


def pytest_collection_finish():
    gc.freeze()  # the modules and the tests live to the end, so no collection need visit them
