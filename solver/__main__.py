"""`python -m solver` is the `solver` command."""

from solver.cli import main

if __name__ == "__main__":
    main()
