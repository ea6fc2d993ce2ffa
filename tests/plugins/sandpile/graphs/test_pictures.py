import io
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from PIL import Image

import solver
from solver import SandpileGraph
from solver.plugins.sandpile.graphs import layout
from tests.commands import PUZZLES
from tests.plugins.sandpile.graphs.reference import SINK, grid_as_graph, random_multigraph


def texts(svg, tag="text"):
    return [each.text for each in ElementTree.fromstring(svg).findall(f".//{{*}}{tag}")]


def test_names_stay_text():
    names = ["<script>x()", 'a&b"', "Łódź", "bell\x07", "sink"]
    svg = SandpileGraph(nx.cycle_graph(names), "sink").stabilise({"Łódź": 1})._repr_svg_()
    assert texts(svg) == [
        "0",
        names[0],
        "0",
        names[1],
        "1",
        "Łódź",
        "0",
        "bell\\x07",
        "sink",
        "sink",
    ]
    assert not texts(svg, "script")


def test_every_small_graph_is_drawn_with_its_vertices_apart():
    for graph in [*map(random_multigraph, range(30)), nx.circulant_graph(40, [1, 7])]:
        ours = SandpileGraph(graph, SINK)
        assert len(texts(ours.stabilise({})._repr_svg_(), "title")) == len(graph) + 1
        spots = layout.positions(ours._network) @ (1, 1j)
        assert (np.abs(spots[:, None] - spots) + np.eye(len(spots))).min() > 0.6


@pytest.mark.parametrize("side", [6, 30])
def test_a_lattice_is_laid_out_upright_without_its_sink(side):
    positions = layout.positions(SandpileGraph(grid_as_graph(side, 2 * side), SINK)._network)
    for ours, true in zip(positions.T, np.indices((side, 2 * side))[::-1], strict=True):
        assert abs(np.corrcoef(ours, true.ravel())[0, 1]) > 0.95


def test_a_large_pile_does_not_flood_the_page():
    graph = SandpileGraph(grid_as_graph(100, 100), SINK)
    pile = graph.stabilise(graph.identity())
    assert len(pile._repr_svg_()) < 100_000
    assert len(repr(pile)) < 300


def test_a_png_has_the_colours_of_the_heights(tmp_path):
    solved = solver.solve(PUZZLES / "sandpile-torus.json", picture=tmp_path / "torus.png")
    with Image.open(io.BytesIO((tmp_path / "torus.png").read_bytes())) as picture:
        colours = {colour for count, colour in picture.convert("RGB").getcolors() if count > 1000}
    grid = [(0x16, 0x21, 0x3E), (0x1F, 0x7A, 0x8C), (0xE9, 0xA5, 0x3F), (0xFD, 0xF0, 0xD5)]
    assert colours & set(grid) == {grid[height] for height in solved.result["grains"].values()}
