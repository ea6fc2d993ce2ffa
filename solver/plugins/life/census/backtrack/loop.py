"""The compiled loop: a depth-first search over cells that propagates what each choice forces.

This is Dean Hickerson's method. Each constraint keeps a number that sums up what is known of its
variables. Setting a variable adds to those numbers, and going back subtracts the same again.
"""

from typing import Any, NamedTuple

from solver.core.machine_code import inlined

# A variable's values. A literal is `2 * variable` for "is empty", and one more for "has a tower".
UNKNOWN, EMPTY, TOWER = 0, 1, 2

STEP_VARIABLES = 10
"""A step of the rule relates a block of nine cells to its centre in the next generation."""

# An entry in the table of the rule is one of these, or `FORCES + 2 * place + has_tower`.
NOTHING, CONTRADICTION, FORCES = 0, 1, 2

DIFFER = -1
"""As a gate's threshold, this asks for an odd number of true inputs."""

# The places in `sizes`, which describes a problem.
VARIABLES, STEPS, LIMITS, GATES, CHECKS, MIRRORS, CELLS = range(7)

# The places in `status`, which the caller and the loop both write.
FLOOR, DEPTH, BUDGET, ROOM, FOUND, SPENT, FINISHED = range(7)


class Tables(NamedTuple):
    """A problem as flat arrays, which the loop only reads. Variables are in the order of search.

    Lists of lists are stored end to end: list i of `x` is `x[x_from[i] : x_from[i + 1]]`.
    """

    sizes: Any
    rule: Any
    """For each state of a step, what follows. The state has a digit in base 3 for each variable."""
    step_variables: Any
    """For each step, its ten variables."""
    steps_from: Any
    steps: Any
    """For each variable, the steps that it is in."""
    digits: Any
    """Beside each of `steps`, the power of 3 that is the variable's digit there."""
    allowed: Any
    """For each limit, how many of its literals may be true."""
    limited_from: Any
    limited: Any
    """For each limit, its literals."""
    limits_from: Any
    limits: Any
    """For each literal, the limits that count it."""
    thresholds: Any
    """For each gate, how many true inputs make it true. Gates are numbered after the variables."""
    inputs_from: Any
    inputs: Any
    """For each gate, its literals. The last gates are the checks, which must all be true."""
    mirrors: Any
    """For each symmetry that is broken, and each variable, the variable at its image."""
    start: Any
    """For each cell of generation 0, its variable."""


class Memory(NamedTuple):
    """What one call works in. The caller hands it over filled with zeros."""

    values: Any
    """For each variable and gate."""
    states: Any
    """For each step."""
    counts: Any
    """For each limit, how many of its literals are true."""
    trail: Any
    """The literals that are true, in the order in which they were set."""
    marks: Any
    """For each choice, where it is on the trail."""
    alerts: Any
    """The steps that have something to say about the literal in hand."""


TABLE_TYPES = Tables(*["int32"] * len(Tables._fields))._replace(rule="uint8")
MEMORY_TYPES = Memory(*["int32"] * len(Memory._fields))._replace(values="uint8", states="uint16")
SIGNATURE = tuple(f"{kind}*" for kind in (*TABLE_TYPES, *MEMORY_TYPES, "int64", "uint8", "uint8"))


def explore(
    sizes: Any, rule: Any, step_variables: Any, steps_from: Any, steps: Any, digits: Any,
    allowed: Any, limited_from: Any, limited: Any, limits_from: Any, limits: Any,
    thresholds: Any, inputs_from: Any, inputs: Any, mirrors: Any, start: Any,
    values: Any, states: Any, counts: Any, trail: Any, marks: Any, alerts: Any,
    status: Any, path: Any, found: Any,
) -> None:  # fmt: skip
    """Search on from the node at the end of `path`, until the budget or the room is used up.

    A choice sets the first unknown variable: to empty, and when that is exhausted, to a tower.
    `path` holds a 0 or a 1 for each of `status[DEPTH]` choices, and the first `status[FLOOR]` are
    never changed. On return they lead to the node to go on from, unless `status[FINISHED]`.
    Each solution's generation 0 is packed into `found`, eight cells to a byte.
    """
    tables = Tables(
        sizes, rule, step_variables, steps_from, steps, digits, allowed, limited_from, limited,
        limits_from, limits, thresholds, inputs_from, inputs, mirrors, start,
    )  # fmt: skip
    memory = Memory(values, states, counts, trail, marks, alerts)
    variables, floor, given = sizes[VARIABLES], status[FLOOR], status[DEPTH]
    depth = variable = done = spent = 0
    top = _set_by_limits_of_zero(tables, memory)
    asymmetric_at = variables + 1  # the depth from which no mirror image needs comparing
    while True:
        before = done
        sound, done, top = _propagate(tables, memory, done, top)
        spent += done - before
        if sound and depth < asymmetric_at:
            comparison = _compare_with_mirrors(tables, values)
            sound = comparison <= 0
            if comparison < 0:
                asymmetric_at = depth
        if sound:
            while variable < variables and values[variable] != UNKNOWN:
                variable += 1
            if variable < variables:
                if depth >= given:
                    path[depth] = 0
                marks[depth] = top
                top = _set(memory, 2 * variable + path[depth], top)
                depth += 1
                continue
            spent += inputs_from[sizes[GATES]] // 8
            if _is_first_to_reach(path, depth, given) and _passes_checks(tables, values):
                _record(tables, values, found, status[FOUND])
                status[FOUND] += 1
        while depth > floor and path[depth - 1] == 1:
            depth -= 1
        if depth <= floor:
            status[FINISHED] = 1
            break
        path[depth - 1], given = 1, 0
        if spent >= status[BUDGET] or status[FOUND] == status[ROOM]:
            break
        mark = marks[depth - 1]
        variable = trail[mark] >> 1
        _undo(tables, memory, mark, done, top)
        done, top = mark, _set(memory, 2 * variable + 1, mark)
        if depth <= asymmetric_at:
            asymmetric_at = variables + 1
    status[DEPTH], status[SPENT] = depth, spent


@inlined
def _set(memory: Memory, literal: int, top: int) -> int:
    """Make a literal true, unless its variable is known. Return the trail's new length."""
    if memory.values[literal >> 1] != UNKNOWN:
        return top
    memory.values[literal >> 1] = EMPTY + (literal & 1)
    memory.trail[top] = literal
    return top + 1


@inlined
def _set_by_limits_of_zero(tables: Tables, memory: Memory) -> int:
    """Set the cells that are known from the outset, such as pins."""
    top = 0
    for limit in range(tables.sizes[LIMITS]):
        if tables.allowed[limit] == 0:
            top = _set_the_rest_false(tables, memory, limit, top)
    return top


@inlined
def _set_the_rest_false(tables: Tables, memory: Memory, limit: int, top: int) -> int:
    for i in range(tables.limited_from[limit], tables.limited_from[limit + 1]):
        top = _set(memory, tables.limited[i] ^ 1, top)
    return top


@inlined
def _propagate(tables: Tables, memory: Memory, done: int, top: int) -> tuple[bool, int, int]:
    """Tell the constraints of the literals from `done` to `top` on the trail, and of all that
    those force. Return whether there was no contradiction, and the new `done` and `top`.
    """
    sound = True
    while sound and done < top:
        literal = memory.trail[done]
        done += 1
        variable, value, alerted = literal >> 1, EMPTY + (literal & 1), 0
        for i in range(tables.steps_from[variable], tables.steps_from[variable + 1]):
            step = tables.steps[i]
            state = memory.states[step] + value * tables.digits[i]
            memory.states[step] = state
            memory.alerts[alerted] = step
            alerted += tables.rule[state] != NOTHING  # a branch here would often be mispredicted
        for i in range(alerted):
            step = memory.alerts[i]
            entry = tables.rule[memory.states[step]]
            if entry == CONTRADICTION:
                sound = False
                break
            # The table names one forced variable. Setting it brings this step up again.
            forced = tables.step_variables[STEP_VARIABLES * step + (entry - FORCES >> 1)]
            top = _set(memory, 2 * forced + (entry & 1), top)
        for i in range(tables.limits_from[literal], tables.limits_from[literal + 1]):
            limit = tables.limits[i]
            memory.counts[limit] += 1
            if memory.counts[limit] > tables.allowed[limit]:
                sound = False
            elif memory.counts[limit] == tables.allowed[limit]:
                top = _set_the_rest_false(tables, memory, limit, top)
    return sound, done, top


@inlined
def _undo(tables: Tables, memory: Memory, mark: int, done: int, top: int) -> None:
    """Forget the trail from `mark` on. The constraints have only been told of it up to `done`."""
    for place in range(mark, top):
        memory.values[memory.trail[place] >> 1] = UNKNOWN
    for place in range(mark, done):
        literal = memory.trail[place]
        variable, value = literal >> 1, EMPTY + (literal & 1)
        for i in range(tables.steps_from[variable], tables.steps_from[variable + 1]):
            memory.states[tables.steps[i]] -= value * tables.digits[i]
        for i in range(tables.limits_from[literal], tables.limits_from[literal + 1]):
            memory.counts[tables.limits[i]] -= 1


@inlined
def _compare_with_mirrors(tables: Tables, values: Any) -> int:
    """Return 1 if a mirror image comes sooner in the search, −1 if none can, and 0 until known."""
    variables, verdict = tables.sizes[VARIABLES], -1
    for mirror in range(tables.sizes[MIRRORS]):
        for variable in range(variables):
            own, image = values[variable], values[tables.mirrors[mirror * variables + variable]]
            if own == UNKNOWN or image == UNKNOWN:
                verdict = 0
                break
            if own > image:
                return 1
            if own < image:
                break
    return verdict


@inlined
def _is_first_to_reach(path: Any, depth: int, given: int) -> bool:
    """Many paths can overshoot one solution. The one that goes on with zeros reports it."""
    while depth < given and path[depth] == 0:
        depth += 1
    return depth >= given


@inlined
def _passes_checks(tables: Tables, values: Any) -> bool:
    """Evaluate the gates, once every variable is known."""
    variables, gates = tables.sizes[VARIABLES], tables.sizes[GATES]
    for gate in range(gates):
        true = 0
        for i in range(tables.inputs_from[gate], tables.inputs_from[gate + 1]):
            true += values[tables.inputs[i] >> 1] == EMPTY + (tables.inputs[i] & 1)
        threshold = tables.thresholds[gate]
        holds = true % 2 == 1 if threshold == DIFFER else true >= threshold
        if not holds and gate >= gates - tables.sizes[CHECKS]:
            return False
        values[variables + gate] = EMPTY + holds
    return True


@inlined
def _record(tables: Tables, values: Any, found: Any, number: int) -> None:
    cells = tables.sizes[CELLS]
    first = number * ((cells + 7) // 8)
    for cell in range(cells):
        found[first + (cell >> 3)] |= (values[tables.start[cell]] == TOWER) << (cell & 7)
