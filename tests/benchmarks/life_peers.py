"""The competition's requirements as CP-SAT and clingo would have them. Prints a board a line.

usage: python -m tests.benchmarks.life_peers cp-sat|clingo SIDE FEWEST MOST LIMIT CPU_SECONDS

A LIMIT of 0 asks for every board. The kernel stops the process when its CPU time is up.
"""

import resource
import sys
from itertools import pairwise, product

BIRTH, SURVIVAL, GENERATIONS = (3, 7, 8), (2, 3, 5, 6, 7, 8), 8

ASP = """
cell(0..n-1, 0..n-1).  time(0..8).
near(R,C,R+I,C+J) :- cell(R,C), I=-1..1, J=-1..1, (I,J)!=(0,0), cell(R+I,C+J).
1 { towers(fewest..most) } 1.
{ live(R,C,0) : cell(R,C) }.
least(R,C,T,K) :- cell(R,C), time(T), T<8, K=(2;3;4;5;7), K { live(I,J,T) : near(R,C,I,J) }.
live(R,C,T+1) :- least(R,C,T,3), not least(R,C,T,4).
live(R,C,T+1) :- least(R,C,T,7).
live(R,C,T+1) :- live(R,C,T), least(R,C,T,2), not least(R,C,T,4).
live(R,C,T+1) :- live(R,C,T), least(R,C,T,5).
:- towers(K), time(T), not K { live(R,C,T) : cell(R,C) } K.
changed :- live(R,C,8), not live(R,C,7).
:- not changed.
#show.
#show (R,C) : live(R,C,0).
"""


def show(side, towers):
    rows = ("".join(".#"[(r, c) in towers] for c in range(side)) for r in range(side))
    print("/".join(rows), flush=True)


def clingo(side, fewest, most, limit):
    from clingo import Control

    control = Control([str(limit), f"-cn={side}", f"-cfewest={fewest}", f"-cmost={most}"])
    control.add("base", [], ASP)
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        for model in models:
            show(side, {tuple(n.number for n in s.arguments) for s in model.symbols(shown=True)})


def cp_sat(side, fewest, most, limit):
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    cells = list(product(range(side), repeat=2))
    life = [{cell: model.new_bool_var("") for cell in cells} for _ in range(GENERATIONS + 1)]
    towers = model.new_int_var(fewest, most, "towers")
    for board in life:
        model.add(sum(board.values()) == towers)
    for (now, then), (r, c) in product(pairwise(life), cells):
        neighbours = [now[i, j] for i, j in cells if max(abs(i - r), abs(j - c)) == 1]
        around = model.new_int_var(0, len(neighbours), "")
        model.add(around == sum(neighbours))
        for state, counts in ((now[r, c], SURVIVAL), (~now[r, c], BIRTH)):
            lives = cp_model.Domain.from_values(counts)
            model.add_linear_expression_in_domain(around, lives).only_enforce_if(state, then[r, c])
            dies = lives.complement()
            model.add_linear_expression_in_domain(around, dies).only_enforce_if(state, ~then[r, c])
    changes = [model.new_bool_var("") for _ in cells]
    for change, cell in zip(changes, cells, strict=True):
        model.add(life[-1][cell] != life[-2][cell]).only_enforce_if(change)
        model.add(life[-1][cell] == life[-2][cell]).only_enforce_if(~change)
    model.add_bool_or(changes)

    class Printer(cp_model.CpSolverSolutionCallback):
        found = 0

        def on_solution_callback(self):
            show(side, {cell for cell in cells if self.value(life[0][cell])})
            self.found += 1
            if self.found == limit:
                self.stop_search()

    solver = cp_model.CpSolver()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1  # its enumeration is sequential
    solver.parameters.linearization_level = 0  # with the LP relaxation it is many times slower
    solver.solve(model, Printer())


if __name__ == "__main__":
    *arguments, seconds = map(int, sys.argv[2:])
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    {"cp-sat": cp_sat, "clingo": clingo}[sys.argv[1]](*arguments)
