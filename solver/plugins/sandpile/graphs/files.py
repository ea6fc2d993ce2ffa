"""The file of a sandpile on a graph. An answer is written as one too."""

import json
from collections.abc import Hashable
from itertools import chain

from solver.core.errors import InputError, error_location, quoted
from solver.core.reading.documents import FORMAT, Fields, as_integer, as_list, read_json
from solver.core.reading.source import Source
from solver.plugins.sandpile.arrays import Array
from solver.plugins.sandpile.graphs.network import Network, not_a_vertex, vertex_repr

KIND = "sandpile-graph"

Names = dict[str, Hashable]
"""Each vertex by its text, which is how a key of `grains` must spell it."""


def read_graph(source: Source) -> tuple[Network, Array]:
    """The graph, and the grains on it."""
    fields = Fields(read_json(source), source, ["kind", "edges", "sink", "directed", "grains"])
    if (kind := fields.text("kind", KIND)).strip().lower() != KIND:
        raise fields.error("kind", f"{quoted(kind)} should be '{KIND}'")
    edges = fields.get("edges", _as_edges)
    with fields.error_location("edges"):
        names = _names_in(edges)
    sink = fields.get("sink", lambda value: _as_sink(value, names))
    with error_location(source.name):
        network = Network(names.values(), edges, sink, directed=fields.boolean("directed", False))
    grains: dict[Hashable, int] = fields.get("grains", lambda value: _as_grains(value, names), {})
    with fields.error_location("grains"):
        return network, network.heights(grains)


def write_graph(network: Network, heights: Array) -> str:
    names = [*network.names, network.sink]
    document = {
        "format": FORMAT,
        "kind": KIND,
        "edges": [[names[tail], names[head]] for tail, head in network.edges.tolist()],
        "sink": network.sink,
        "directed": network.directed,
        "grains": by_text(network, heights),
    }
    lines = (
        f'  "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in document.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def by_text(network: Network, values: Array) -> dict[str, int]:
    return dict(zip(map(str, network.names), values.tolist(), strict=True))


def _as_edges(value: object) -> list[list[Hashable]]:
    edges = as_list(value)
    if not edges:
        raise InputError('there are none; list pairs of vertices, such as ["a", "b"]')
    for edge in edges:
        if type(edge) is not list or len(edge) != 2:
            weighted = type(edge) is list and len(edge) == 3
            advice = "repeat an edge to count it twice" if weighted else 'write ["a", "b"]'
            raise InputError(f"{quoted(edge)} is not a pair of vertices; {advice}")
    return edges


def _names_in(edges: list[list[Hashable]]) -> Names:
    ends = list(chain.from_iterable(edges))
    if not set(map(type, ends)) <= {str, int}:
        for end in ends:
            _check_name(end)
    names: Names = {}
    for vertex in dict.fromkeys(ends):
        if names.setdefault(str(vertex), vertex) != vertex:
            raise InputError(
                f"{vertex_repr(names[str(vertex)])} and {vertex_repr(vertex)} may be one vertex "
                "or two; write both alike, or rename one"
            )
    return names


def _check_name(value: object) -> None:
    if type(value) not in (str, int):
        raise InputError(
            f"{quoted(value)} cannot name a vertex; use a whole number, or text in quotes"
        )


def _as_sink(value: object, names: Names) -> Hashable:
    _check_name(value)
    if str(value) not in names:
        raise InputError(f"it is {vertex_repr(value)}, {not_a_vertex(value, names.values())}")
    return names[str(value)]


def _as_grains(value: object, names: Names) -> dict[Hashable, int]:
    if not isinstance(value, dict):
        raise InputError('they should be given by vertex, such as {"a": 5}')
    grains = {}
    for text, count in value.items():
        try:
            grains[names.get(text, text)] = count if type(count) is int else as_integer(count)
        except InputError as error:
            raise InputError(f"on {vertex_repr(text)}, {error.cause}") from None
    return grains
