"""The decision tree, against counting candidates by their answers so far."""

import random

from solver.graph.decision_tree import DecisionTree


def test_a_leaf_is_where_a_candidate_is_first_alone():
    dice = random.Random(1)
    rows = list({tuple(dice.choices(range(3), k=8)) for _ in range(200)})
    tree = DecisionTree(dict(enumerate(rows)))
    assert tree.indistinguishable() is None
    for candidate, row in enumerate(rows):
        alike = [sum(other[:asked] == row[:asked] for other in rows) for asked in range(1, 9)]
        assert tree.remaining(candidate) == alike[: alike.index(1) + 1]
        assert tree.depth(candidate) == alike.index(1) + 1


def test_candidates_with_the_same_answers_are_named():
    assert DecisionTree({5: [0, 1], 6: [0, 2], 7: [0, 1]}).indistinguishable() == (5, 7)


def test_a_lone_candidate_needs_no_question():
    tree = DecisionTree({3: [1, 1]})
    assert (tree.depth(3), tree.remaining(3)) == (0, [])
