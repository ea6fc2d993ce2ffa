"""Listing a formula's solutions, with a DRAT proof that there are no others."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

import pysolvers

from solver.constraints.cnf import Cnf, clause_line
from solver.constraints.enumeration import Session, other_than
from solver.core.stopping import Stop, Stopped

_EMPTY_CLAUSE = re.compile(rb"^0\r?\n", re.MULTILINE)


class Prover(Session):
    """A session that passes its proof to `write`, piece by piece.

    The proof refutes the formula as `exhaust` leaves it, with every solution ruled out.
    """

    _logs_proof = True

    def __init__(
        self, formula: Cnf, over: Sequence[int], stop: Stop, write: Callable[[bytes], object]
    ) -> None:
        super().__init__(formula, over, stop)
        self._formula, self._stop, self._write = formula, stop, write
        self._found: list[int] = []

    def exhaust(self, split: Sequence[int], *, slices: int) -> list[int]:
        """Return every solution, and add to the formula a clause that rules out each.

        If the whole takes more than so many slices, it is divided into cubes on `split`.
        """
        with suppress(Stopped):
            self._refute([], [], slices)
            return self._found
        self._refute([], split, None)
        return self._found

    def _refute(self, cube: list[int], split: Sequence[int], slices: int | None) -> None:
        """Prove that nothing is left in a cube. That follows at once from its two halves."""
        if split:
            for literal in (split[0], -split[0]):
                self._refute([*cube, literal], split[1:], slices)
        else:
            for solution in self.solutions(self._stop, cube, slices):
                self._found.append(solution)
                self._formula.require(*other_than(solution, self._over))
                self.block(solution)
            # Glucose logs the empty clause even where it has only refuted the assumptions.
            self._write(_EMPTY_CLAUSE.sub(b"", self._newly_logged()))
        self._write(clause_line([-literal for literal in cube]).encode())

    def _newly_logged(self) -> bytes:
        """Return the lines that the solver has logged since the last call.

        This uses python-sat's private log file, so its version is bounded. The public `get_proof`
        reads the whole log into memory at each call, which is quadratic over thousands of cubes.
        """
        pysolvers.flushpr(self._solver.prfp)
        log = self._solver.prfile.raw
        log.seek(0)
        lines: bytes = log.readall()
        log.seek(0)
        log.truncate()
        return lines
