"""Symmetry breaking by lexicographic leaders (Crawford, Ginsberg, Luks and Roy).

If a group of permutations maps solutions to solutions, each orbit has a member that is no smaller
than any of its images. Requiring that keeps at least one solution of every orbit.
"""

from collections.abc import Iterable, Sequence

from solver.constraints.cnf import TRUE, Cnf


def require_leader(
    formula: Cnf,
    variables: Sequence[int],
    permutations: Iterable[Sequence[int]],
    order: Sequence[int],
) -> None:
    """Require the variables, read in `order` as binary digits, to be no less than any image."""
    for permutation in permutations:
        tied = TRUE  # holds while all the digits so far equal their images
        for index in order:
            if permutation[index] != index:
                own, image = variables[index], variables[permutation[index]]
                (still_tied,) = formula.variables(1)
                formula.require(-tied, own, -image)
                formula.require(-tied, own, still_tied)
                formula.require(-tied, -image, still_tied)
                tied = still_tied
