"""Where the `solver` command, and `python -m solver`, begin."""

import gc
import sys


def start() -> None:
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    try:  # around the import too, since a Ctrl-C may well land there
        from solver.cli import main

        main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    start()
