import copy
import dataclasses
import itertools
from fractions import Fraction

import numpy as np
import pytest

import solver
from solver.plugins.sandpile import engine
from tests.plugins.sandpile.reference import KNOWN, in_rounds, one_at_a_time


@pytest.mark.parametrize(("start", "stable"), KNOWN)
def test_known_grids(start, stable):
    before = copy.deepcopy(start)
    result = solver.stabilise(start, odometer=True)
    _, odometer, lost = one_at_a_time(start)
    assert result == solver.Sandpile(stable, sum(map(sum, odometer)), lost, odometer)
    assert list(solver.sandpile_steps(start))[-1] == stable
    assert start == before


@pytest.mark.parametrize("bits", [31, 32, 33, 62, 63, 64, 65, 96, 200])
@pytest.mark.parametrize("shape", [(1, 1), (2, 5), (4, 3)])
def test_values_on_both_sides_of_each_digit(bits, shape):
    noise = np.random.default_rng(bits).integers(0, 3, shape).astype(object)
    for grid in (np.full(shape, 2**bits - 1, object), noise * 2 ** (bits - 1) + noise[::-1]):
        stable, odometer = in_rounds(grid)
        result = solver.stabilise(grid.tolist(), odometer=True)
        assert (result.grid, result.odometer) == (stable.tolist(), odometer.tolist())
        assert (result.topplings, result.lost) == (odometer.sum(), grid.sum() - stable.sum())


def test_a_large_grid_of_the_largest_machine_integer():
    """Where every cell topples, the answer is the one recurrent pile that topplings can reach."""
    grid = np.full((100, 100), 2**63 - 1)
    result = solver.stabilise(grid, odometer=True)
    u = np.zeros((102, 102), object)
    u[1:-1, 1:-1] = result.odometer
    gained = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * u[1:-1, 1:-1]
    assert np.array_equal(grid.astype(object) + gained, result.grid)
    assert result.topplings == u.sum()
    assert burns(result.grid)


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i2", "u4", "i8", "u8", "f4", "f8", "O"])
def test_an_array_keeps_its_type_and_is_left_alone(dtype):
    grid = np.array([[127, 5, 4], [8, 6, 4]], dtype)
    result = solver.stabilise(grid)
    assert result.grid.dtype == dtype
    assert result.grid.tolist() == one_at_a_time(grid)[0]
    assert grid.tolist() == [[127, 5, 4], [8, 6, 4]]
    assert not result.grid.flags.writeable
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.lost = 0


def test_the_largest_unsigned_values_and_an_odometer_wider_than_its_grid():
    for grid in np.array([[2**64 - 1, 2**63]], np.uint64), np.full((9, 9), 255, np.uint8):
        stable, odometer = in_rounds(grid.astype(object))
        result = solver.stabilise(grid, odometer=True)
        assert result.grid.tolist() == stable.tolist()
        assert result.odometer.tolist() == odometer.tolist()


@pytest.mark.parametrize("background", [1, 3, 4])
@pytest.mark.parametrize("at", [(0, 0), (2, 40), (30, 50), (59, 89)])
def test_a_small_pile_on_a_large_grid_whether_or_not_it_stays_near(at, background):
    grid = np.random.default_rng(at).integers(background // 2, background, (60, 90))
    grid[at] = 300
    stable, odometer = in_rounds(grid)
    result = solver.stabilise(grid, odometer=True)
    assert (result.grid.tolist(), result.odometer.tolist()) == (stable.tolist(), odometer.tolist())
    assert result.lost == grid.sum() - stable.sum()


def test_a_flat_list_stays_flat():
    assert solver.stabilise([2, 3, 5, 2, 2, 0], shape=(2, 3)).grid == [3, 0, 2, 2, 3, 1]


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ([[1, 2], [3]], "row 1 has 1 values"),
        ([[1, 2], [3, -4]], "'-4' in row 1, column 1 is negative"),
        ([[1, 2.5]], "'2.5' in row 0, column 1"),
        ([[Fraction(1, 2)]], "'1/2'"),
        ([[1, None]], "'None'"),
        ([[1, "2"]], "'2' in row 0"),
        ([[1e30]], "not an exact whole number"),
        (np.array([[np.nan]]), "not an exact whole number"),
        (np.array([[2.0**60]]), "not an exact whole number"),
        (np.array([[1j]]), "complex"),
        (np.zeros((2, 2, 2)), "two dimensions"),
        ([1, 2, 3], "give its shape"),
        ([], "empty"),
        ([[]], "empty"),
        (7, "two dimensions"),
    ],
)
def test_bad_grids(grid, message):
    with pytest.raises(solver.InputError, match=message):
        solver.stabilise(grid)


@pytest.mark.parametrize(("grains", "topplings"), [(2**16, 77_107_818), (2**18, 1_214_086_102)])
def test_known_piles(grains, topplings):
    result = solver.sandpile_pile(grains)
    assert (result.topplings, result.grid.sum(), result.lost) == (topplings, grains, 0)


@pytest.mark.parametrize("grains", [*range(1, 21), 64, 999, 5000])
def test_a_pile_is_cropped_to_its_grains(grains):
    wide = in_rounds(np.pad([[grains]], 30))[0]
    used = np.flatnonzero(wide.any(axis=0))
    kept = slice(used[0], used[-1] + 1)
    assert np.array_equal(solver.sandpile_pile(grains).grid, wide[kept, kept])


def test_no_grains():
    assert solver.sandpile_pile(0).grid.tolist() == [[0]]


def test_known_identities():
    assert solver.sandpile_identity(3, 3).tolist() == [[2, 1, 2], [1, 0, 1], [2, 1, 2]]
    grains = {2: 8, 3: 12, 4: 40, 5: 52, 256: 151_536, 1024: 2_436_960}  # OEIS A307652
    assert {n: solver.sandpile_identity(n, n).sum() for n in grains} == grains


@pytest.mark.parametrize(
    "shape", [(1, 1), (1, 2), (1, 9), (8, 1), (2, 7), (5, 6), (40, 67), (65, 33)]
)
def test_the_identity_of_a_rectangle(shape):
    sixes = np.full(shape, 6)
    expected = in_rounds(sixes - in_rounds(sixes)[0])[0]
    assert np.array_equal(solver.sandpile_identity(*shape), expected)
    assert np.array_equal(solver.sandpile_sum(expected, expected).grid, expected)


def test_a_sum_passes_64_bits():
    large = np.array([[2**63 - 1, 0]])
    expected = in_rounds(2 * large.astype(object))[0]
    assert solver.sandpile_sum(large, large).grid.tolist() == expected.tolist()
    with pytest.raises(solver.InputError, match="1x2 and 2x1"):
        solver.sandpile_sum(large, large.T)


def burns(grid):
    """Dhar's test: a cell burns once it has as many grains as unburnt neighbours."""
    left = np.pad(np.ones_like(grid, int), 1)
    while True:
        near = left[:-2, 1:-1] + left[2:, 1:-1] + left[1:-1, :-2] + left[1:-1, 2:]
        if not (burning := (grid >= near) & (left[1:-1, 1:-1] == 1)).any():
            return not left.any()
        left[1:-1, 1:-1][burning] = 0


@pytest.mark.parametrize("shape", [(1, 1), (1, 3), (2, 2), (4, 1)])
def test_the_recurrent_piles_are_as_many_as_the_order(shape):
    piles = [np.reshape(p, shape) for p in itertools.product(range(4), repeat=np.prod(shape))]
    verdicts = list(map(solver.is_recurrent, piles))
    assert verdicts == list(map(burns, piles))
    assert sum(verdicts) == solver.sandpile_order(*shape)
    assert not solver.is_recurrent(np.full(shape, 4))


def test_known_orders():
    orders = [solver.sandpile_order(n, n) for n in range(1, 5)]
    assert orders == [4, 192, 100352, 557568000]  # OEIS A007341


@pytest.mark.parametrize(("rows", "cols"), [(3, 7), (8, 5), (1, 40), (12, 100)])
def test_the_order_is_the_determinant_of_the_laplacian(rows, cols):
    # Eliminating one block of the Laplacian after another leaves a determinant of one block.
    one = np.eye(rows, dtype=int).astype(object)
    block = 4 * one - np.eye(rows, k=1, dtype=int) - np.eye(rows, k=-1, dtype=int)
    before, matrix = one, block
    for _ in range(cols - 1):
        before, matrix = matrix, block @ matrix - before
    matrix, determinant = matrix * Fraction(1), 1
    for i in range(rows):
        determinant *= matrix[i, i]
        matrix = matrix - np.outer(matrix[:, i], matrix[i]) / matrix[i, i]
    assert solver.sandpile_order(rows, cols) == determinant


def test_progress_only_rises_and_ends_complete():
    seen = []
    engine.stabilise(
        np.full((40, 40), 2**40), progress=lambda done, total: seen.append(done / total)
    )
    assert len(seen) > 2
    assert seen == sorted(seen)
    assert seen[-1] == 1


def test_two_results_can_be_added():
    pile = solver.sandpile_pile(100)
    assert np.array_equal(solver.sandpile_sum(pile, pile).grid, in_rounds(2 * pile.grid)[0])


def test_a_result_is_a_grid_and_keeps_its_form(tmp_path):
    start, stable = [[4, 5], [2, 3]], [[2, 3], [0, 1]]
    (tmp_path / "grid.json").write_text(str(start), encoding="utf-8")
    doubled = one_at_a_time([[4, 6], [0, 2]])[0]
    for result, in_form in [
        (solver.stabilise(start), list),
        (solver.solve(tmp_path / "grid.json"), list),
        (solver.stabilise([4, 5, 2, 3], shape=(2, 2)), lambda rows: rows[0] + rows[1]),
    ]:
        assert solver.stabilise(result).grid == in_form(stable)
        assert list(solver.sandpile_steps(result)) == [in_form(stable)]
        assert solver.sandpile_sum(result, result).grid == in_form(doubled)
        assert solver.is_recurrent(result) == burns(np.array(stable))
