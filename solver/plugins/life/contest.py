"""The competition's own figures: the defaults everywhere else."""

from solver.plugins.life.rule import Rule

SIZE = (5, 5)
RULE = Rule.parse("B378/S235678")
TOWERS = (1, 10)
GENERATIONS = 8
ROUND_SECONDS = 300
POINTS_PER_TOWER = 5
