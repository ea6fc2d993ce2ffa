import random

import networkx as nx
import numpy as np
import pytest

from solver import SandpileGraph
from solver.plugins.sandpile.graphs import engine, thin, toppling
from tests.plugins.sandpile.graphs import reference
from tests.plugins.sandpile.graphs.reference import SINK, random_multigraph


def strip(width, length, *, both_ends=False):
    graph = nx.MultiGraph(nx.grid_2d_graph(length, width))
    ends = [0, length - 1] if both_ends else [0]
    graph.add_edges_from(((row, col), SINK) for row in ends for col in range(width))
    return graph


def braid(length):
    """A directed strip, with arcs one and two vertices towards the sink and one away."""
    return nx.MultiDiGraph(
        (v, max(0, v + hop)) for v in range(1, length) for hop in (-2, -1, 1) if v + hop < length
    )


def random_tree(size):
    dice = random.Random(size)
    return nx.Graph((v, dice.randrange(max(0, v - 5), v)) for v in range(1, size))


def assert_exact(graph, grains, pile):
    """Check an answer on an undirected graph by Dhar's burning, which needs no toppling.

    The odometer must lead to the stable pile, and no set of toppled vertices may be able to
    untopple and stay stable.
    """
    sends, odometer = reference.neighbours(graph), pile.odometer | {SINK: 0}
    for vertex, near in sends.items():
        gained = sum(odometer[other] - odometer[vertex] for other in near)
        assert grains.get(vertex, 0) + gained == pile.grains[vertex] < len(near)
        assert odometer[vertex] >= 0
    burnt = [vertex for vertex in odometer if odometer[vertex] == 0]
    fuel = {vertex: len(sends[vertex]) - pile.grains[vertex] for vertex in sends}
    for vertex in burnt:
        for _, other in graph.edges(vertex):
            if odometer[other]:
                fuel[other] -= 1
                if fuel[other] == 0:
                    burnt.append(other)
    assert len(burnt) == len(graph)


@pytest.mark.parametrize("compiled", [False, True])
def test_waves_match_one_toppling_at_a_time(compiled, monkeypatch):
    monkeypatch.setattr(toppling, "PYTHON_BURST", 30)  # so that many end in mid-avalanche
    monkeypatch.setattr(toppling.kernel.Runner, "_pays", lambda *_: compiled)
    for seed in range(200):
        graph, dice = random_multigraph(seed), random.Random(seed)
        network = SandpileGraph(graph, SINK)._network
        grains = {vertex: dice.randint(-5, 20) for vertex in network.names}
        heights = np.array([*grains.values()])
        odometer = toppling.Toppler(network).topple(heights, in_waves=True)
        found = network.by_name(heights), network.by_name(odometer)
        assert found == reference.toppled(graph, grains), seed


@pytest.mark.parametrize(
    "graph",
    [nx.cycle_graph(30), strip(2, 15), strip(3, 10, both_ends=True), braid(30), random_tree(30)],
    ids=["cycle", "ladder", "strip", "braid", "tree"],
)
def test_every_stage_and_support_leads_to_the_plain_result(graph, monkeypatch):
    monkeypatch.setattr(thin, "_is_thin", lambda network: True)
    monkeypatch.setattr(thin, "_SMALLEST_STAGE", 3)
    monkeypatch.setattr(engine, "PYTHON_BURST", 0)
    monkeypatch.setattr(engine, "_SWEEPS_BEFORE_GUESSING", 0)
    ours, dice = SandpileGraph(graph, SINK), random.Random(1)
    vertices = [vertex for vertex in graph if vertex != SINK]
    for count, most in (1, 15), (1, 60), (3, 20), (25, 3), (25, 6), (2, 1000):
        grains = {vertex: dice.randint(0, most) for vertex in dice.sample(vertices, count)}
        pile = ours.stabilise(grains)
        assert (pile.grains, pile.odometer) == reference.toppled(graph, grains, at_once=True)
    assert ours._engine._thin_solver


@pytest.mark.parametrize("grains", [10**9, 2**64])
def test_a_heap_at_the_end_of_a_long_path_fills_it(grains):
    """Each vertex but the last keeps one grain, and all the rest cross each edge to the sink."""
    last = 20_000
    pile = SandpileGraph(nx.path_graph(last + 1), SINK).stabilise({last: grains})
    assert pile.grains == dict.fromkeys(range(1, last), 1) | {last: 0}
    crossing = (grains - (last - vertex) for vertex in range(1, last + 1))
    assert list(pile.odometer.values()) == np.array([*crossing], object).cumsum().tolist()


@pytest.mark.parametrize(
    "graph",
    [nx.cycle_graph(3000), strip(2, 1500), strip(5, 600, both_ends=True), random_tree(3000)],
    ids=["cycle", "ladder", "strip", "tree"],
)
def test_long_graphs_pass_the_burning_test(graph):
    ours, dice = SandpileGraph(graph, SINK), random.Random(2)
    vertices = [vertex for vertex in graph if vertex != SINK]
    for grains in (
        {vertices[1500]: 1000},
        {vertices[-1]: 10**20},
        {vertex: dice.randint(0, 6) for vertex in vertices},
    ):
        assert_exact(graph, grains, ours.stabilise(grains))


def test_a_graph_too_ill_conditioned_to_factorise_is_toppled_plainly(monkeypatch):
    """Most arcs lead away from the sink, so a walk takes about 3**40 steps to reach it."""
    monkeypatch.setattr(thin, "_FEWEST_VERTICES", 0)
    graph = nx.MultiDiGraph(
        [(v, v - 1) for v in range(1, 41)] + [(v, v + 1) for v in range(1, 40)] * 3
    )
    assert thin.solver_for(SandpileGraph(graph, SINK)._engine.toppler) is None
