"""Turning a statement and an order into the flat arrays that the compiled loop reads."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solver.plugins.life.board import BLOCK, Size, blocks
from solver.plugins.life.census.backtrack import loop
from solver.plugins.life.census.backtrack.loop import EMPTY, STEP_VARIABLES, TOWER, UNKNOWN, Tables
from solver.plugins.life.census.backtrack.orders import best_order
from solver.plugins.life.census.backtrack.statement import OUTSIDE, Limit, Statement, at_least
from solver.plugins.life.census.leading_edge import leading_edge
from solver.plugins.life.rule import Rule, transition_table
from solver.plugins.life.symmetry import symmetries

Integers = NDArray[np.int64]


def tables_of(statement: Statement, table: Size) -> Tables:
    """Lay a problem out in its best order. Its boards are reported in the middle of `table`."""
    search, boards, order = statement.search, np.array(statement.boards), best_order(statement)
    edge = leading_edge(search, [order.front])
    cells = np.concatenate([[OUTSIDE], boards.ravel()[order.cells]])
    variable_of, first_cells = _numbered(statement, cells)
    steps = _steps(statement, variable_of)
    touching = [[statement.boards[g][cell] for g, cell in each] for each in edge.clauses]
    limits = _limits([*statement.limits, *(at_least(1, each) for each in touching)], variable_of)
    gates = [*statement.gates, *statement.checks]
    images = (
        variable_of[np.concatenate([[0, OUTSIDE], boards[:, symmetry].ravel()])[first_cells]]
        for symmetry in edge.symmetries
    )
    mirrors = sorted({tuple(image.tolist()) for image in images} - {tuple(range(len(first_cells)))})

    # A variable can be in one step twice, as beside a mirror. Its digits are then added.
    pairs, places = np.unique(
        steps * len(steps) + np.arange(len(steps))[:, None], return_inverse=True
    )
    digits = np.bincount(places.ravel(), np.tile(3 ** np.arange(STEP_VARIABLES), len(steps)))
    limited = np.array([*chain.from_iterable(limit.literals for limit in limits)])
    owners = np.repeat(range(len(limits)), [len(limit.literals) for limit in limits])
    inputs = np.array([*chain.from_iterable(gate.literals for gate in gates)], np.int64)
    sizes = {
        loop.VARIABLES: len(first_cells),
        loop.STEPS: len(steps),
        loop.LIMITS: len(limits),
        loop.GATES: len(gates),
        loop.CHECKS: len(statement.checks),
        loop.MIRRORS: len(mirrors),
        loop.CELLS: table[0] * table[1],
    }
    tables = Tables(
        sizes=[sizes[place] for place in range(len(sizes))],
        rule=rule_table(search.rule),
        step_variables=steps,
        steps_from=_starts(np.bincount(pairs // len(steps), minlength=len(first_cells))),
        steps=pairs % len(steps),
        digits=digits,
        allowed=[limit.allowed for limit in limits],
        limited_from=_starts([len(limit.literals) for limit in limits]),
        limited=limited,
        limits_from=_starts(np.bincount(limited, minlength=2 * len(first_cells))),
        limits=owners[np.argsort(limited, kind="stable")],
        thresholds=[gate.threshold for gate in gates],
        inputs_from=_starts([len(gate.literals) for gate in gates]),
        inputs=_literals(inputs, variable_of),
        mirrors=mirrors,
        start=variable_of[_centred(boards[0].reshape(search.size), table)],
    )
    return Tables(*map(np.ascontiguousarray, tables, loop.TABLE_TYPES))


@lru_cache(maxsize=8)
def rule_table(rule: Rule) -> NDArray[np.uint8]:
    """Say what each of a step's 3¹⁰ states forces, if anything, or that it is a contradiction.

    Digit i of a state is the value of the block's cell i, and digit 9 is the next generation's.
    """
    lives = np.array(transition_table(rule)).reshape([2] * len(BLOCK))
    possible = np.stack([~lives, lives])  # an axis for each variable, the highest digit first
    for axis in range(STEP_VARIABLES):
        possible = np.concatenate([possible.any(axis, keepdims=True), possible], axis)
    table = np.where(possible, loop.NOTHING, loop.CONTRADICTION).astype(np.uint8)
    for place in range(STEP_VARIABLES):
        can_be, entries = (each.reshape(-1, 3, 3**place) for each in (possible, table))
        for has_tower, ruled_out in enumerate((TOWER, EMPTY)):
            forced = can_be[:, UNKNOWN] & ~can_be[:, ruled_out]
            entries[:, UNKNOWN][forced] = loop.FORCES + 2 * place + has_tower
    return table.ravel()


def _numbered(statement: Statement, cells: Integers) -> tuple[Integers, Integers]:
    """Number the variables as these cells come to them, and then the gates.

    Return the variable of each of the statement's numbers, and the first cell of each variable.
    """
    merged = np.array(statement.merged)
    first_cells = cells[np.sort(np.unique(merged[cells], return_index=True)[1])]
    variable_of = np.zeros(len(merged), np.int64)
    variable_of[merged[first_cells]] = np.arange(len(first_cells))
    gates = len(first_cells) + np.arange(len(statement.gates))
    return np.concatenate([variable_of[merged], gates]), first_cells


def _steps(statement: Statement, variable_of: Integers) -> Integers:
    """Return a row of ten variables for each distinct step of the rule."""
    search = statement.search
    boards = variable_of[np.array(statement.boards)]
    padded = np.pad(boards, ((0, 0), (0, 1)), constant_values=variable_of[OUTSIDE])
    around = blocks(search.size, torus=search.edges == "torus")
    places = np.array([[-1 if cell is None else cell for cell in block] for block in around])
    steps = np.dstack([padded[:-1, places], boards[1:]]).reshape(-1, STEP_VARIABLES)
    # A symmetric search has the same step several times, turned about. Rules are isotropic, so
    # each is put into its least orientation, where the copies coincide.
    least, rows = steps.copy(), np.arange(len(steps))
    for symmetry in symmetries((3, 3))[1:]:
        turned = steps[:, [*symmetry, len(BLOCK)]]
        first = (turned != least).argmax(axis=1)
        sooner = turned[rows, first] < least[rows, first]
        least[sooner] = turned[sooner]
    least = least[np.lexsort(least.T)]
    distinct: Integers = least[np.concatenate([[True], (least[1:] != least[:-1]).any(axis=1)])]
    return distinct


def _limits(limits: Sequence[Limit], variable_of: Integers) -> list[Limit]:
    """Return the distinct limits that can be broken, in the loop's literals."""
    variables, distinct = variable_of.tolist(), set()
    for allowed, given in limits:
        literals = sorted(2 * variables[abs(each)] + (each > 0) for each in given)
        if allowed == len(literals) - 1:  # it is a clause, in which a repeated literal adds nothing
            literals = sorted(set(literals))
            allowed = len(literals) - 1
        if allowed < len(literals):
            distinct.add(Limit(allowed, tuple(literals)))
    return sorted(distinct)


def _centred(cells: Integers, table: Size) -> Integers:
    spare = np.subtract(table, cells.shape)
    return np.pad(cells, [(each // 2, each - each // 2) for each in spare], constant_values=OUTSIDE)


def _literals(given: Integers, variable_of: Integers) -> Integers:
    literals: Integers = 2 * variable_of[abs(given)] + (given > 0)
    return literals


def _starts(lengths: Any) -> Integers:
    """Return where lists of these lengths begin when laid end to end, and where the last ends."""
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)
