"""Where the `solver` command, and `python -m solver`, begin."""

import sys


def start() -> None:
    try:  # around the import too, since a Ctrl-C may well land there
        from solver.cli import main

        main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    start()
