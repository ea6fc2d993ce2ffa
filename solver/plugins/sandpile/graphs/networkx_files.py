"""Reading node-link JSON, GraphML and edge lists, through networkx.

Its readers trust their input: they expand XML entities, invent a vertex for an edge that names an
unknown one, and pass over what they do not understand. So each file is checked first.
"""

import re
import warnings
from collections import Counter
from collections.abc import Hashable, Iterable
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import Any
from xml.parsers import expat

import networkx as nx

from solver.core.errors import InputError, quoted, warn
from solver.core.limits import MAX_NESTING, check_limit
from solver.core.reading.documents import Fields, normalise_key, read_json
from solver.core.reading.numbers import plural, whole_number
from solver.core.reading.source import Source
from solver.plugins.sandpile.graphs.edge_lists import read_edge_list
from solver.plugins.sandpile.graphs.network import check_size, not_a_vertex, vertex_repr

_NODE_ATTRIBUTES = "id", "grains", "label", "pos", "x", "y"  # all that a sandpile uses
_WHOLE_NUMBER = re.compile(r"(?:0|-?[1-9]\d*)(?:[.,]0{1,2}|(?:[.,]\d+)?[eE]\+\d\d)?", re.ASCII)


def from_node_link(source: Source) -> Any:
    """Return the networkx graph in a file from `node_link_data`, of any networkx version."""
    keys = ["directed", "multigraph", "graph", "nodes", "links", "edges"]
    fields = Fields(read_json(source), source, keys)
    if ("links" in fields) == ("edges" in fields):
        raise InputError("node-link JSON lists its edges under 'edges' or 'links'; give one")
    nodes = fields.items("nodes", lambda node: _json_item(node, ["id"], _NODE_ATTRIBUTES))
    edges = fields.items(
        "links" if "links" in fields else "edges",
        lambda edge: _json_item(edge, ["source", "target"], ["weight"]),
    )
    _check_lists([node["id"] for node in nodes], [(e["source"], e["target"]) for e in edges])
    graph = nx.node_link_graph(
        {"nodes": nodes, "edges": edges},
        directed=fields.boolean("directed", False),
        multigraph=fields.boolean("multigraph", True),
        edges="edges",
    )
    _note_merged_edges(source, graph, len(edges), "the file says that it is no multigraph")
    return graph


def from_graphml(source: Source) -> Any:
    """Return the networkx graph in a GraphML file, with the defaults of its attributes applied."""
    text = source.text.lstrip()
    outline = _GraphmlOutline(text, blank_lines=source.text[: -len(text)].count("\n"))
    _check_lists(outline.nodes, outline.edges)
    try:
        with warnings.catch_warnings(action="ignore"):  # about ports, and keys without a type
            graph = nx.parse_graphml(text, force_multigraph=True)
    except (nx.NetworkXError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"networkx cannot read this GraphML: {str(error)[:100]}") from None
    for _, values in graph.nodes(data=True):
        values.update(_picked(graph.graph["node_default"] | values, _NODE_ATTRIBUTES))
    for *_, values in graph.edges(data=True):
        values.update(_picked(graph.graph["edge_default"] | values, ["weight"]))
    _note_merged_edges(source, graph, len(outline.edges), "they have one id")
    return graph


def from_edge_list(source: Source) -> tuple[Any, set[str]]:
    """Return the networkx graph in an edge list, and the different weights that it gives."""
    listed = read_edge_list(source)
    check_size(len({name for edge in listed.edges for name in edge}), len(listed.edges))
    graph = nx.parse_edgelist(
        map("\0".join, listed.edges),  # no text file holds this character
        comments=None,
        delimiter="\0",
        create_using=nx.MultiDiGraph if listed.directed else nx.MultiGraph,
        nodetype=cache(_listed_name),
    )
    if listed.directed is None:
        _note_signs_of_direction(source, listed.edges)
    return graph, listed.weights


def _note_signs_of_direction(source: Source, edges: list[tuple[str, str]]) -> None:
    """Warn if a list that is read as undirected has an edge both ways, or SNAP's first line."""
    pairs = set(edges)
    if both := next(((a, b) for a, b in edges if a != b and (b, a) in pairs), None):
        sign = f"so {quoted(' '.join(both))} and its reverse count as two"
    elif source.lines[0].lower().startswith("# directed"):
        sign = "though the comment on line 1 says otherwise"
    else:
        return
    advice = "for a directed graph, use the header Source,Target,Type and the Type Directed"
    warn(f"took the edges for undirected, {sign}; {advice}", file=source.name)


class _GraphmlOutline:
    """The ids of a GraphML file's nodes and edges, from a pass that builds no tree."""

    def __init__(self, text: str, blank_lines: int) -> None:
        self.nodes: list[Hashable] = []
        self.edges: list[tuple[Hashable, Hashable]] = []
        self._open_tags: list[str] = []
        self._graphs = 0
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda tag: self._open_tags.pop()
        try:
            parser.Parse(text, True)
        except expat.ExpatError as error:
            cause = f"not valid XML: {expat.ErrorString(error.code)}"
            raise InputError(cause, line=blank_lines + error.lineno) from None
        except InputError as error:
            error.line = blank_lines + parser.CurrentLineNumber
            raise

    def _refuse_doctype(self, *_: object) -> None:
        """Stop the parser at a DOCTYPE, which is the only place where entities are declared."""
        raise InputError("a DOCTYPE can declare XML entities, which are never expanded; remove it")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(" ")[2]
        self._open_tags.append(tag)
        check_limit(len(self._open_tags), MAX_NESTING, "levels of nested XML elements")
        if "data" in self._open_tags:  # it may hold any XML, such as yEd's drawing
            return
        if tag in ("node", "edge") and self._open_tags[-2:] != ["graph", tag]:
            raise InputError(f"this <{tag}> is not directly inside the <graph>")
        if tag == "graph":
            self._graphs += 1
            if self._graphs > 1:
                raise InputError("this is a second or a nested graph; save one flat graph")
            if attributes.get("edgedefault", "directed") not in ("directed", "undirected"):
                raise InputError("edgedefault should be 'directed' or 'undirected'")
        try:
            if tag == "node":
                self.nodes.append(attributes["id"])
            elif tag == "edge":
                self.edges.append((attributes["source"], attributes["target"]))
        except KeyError as missing:
            raise InputError(f"this <{tag}> has no {missing}") from None


def _listed_name(text: str) -> Hashable:
    """Return a vertex's name in an edge list. pandas may write 7 as 7.0, and NumPy as 7.0e+00."""
    if _WHOLE_NUMBER.fullmatch(text):
        with suppress(InputError):
            return whole_number(text)
    return text


def _json_item(item: object, names: list[str], attributes: Iterable[str]) -> dict[str, Any]:
    """Return a node or an edge, with only the keys that name vertices and the given attributes."""
    values = _picked(item, [*names, *attributes]) if isinstance(item, dict) else {}
    for key in names:
        if key not in values:
            raise InputError(f"{quoted(item)} has no '{key}'")
        values[key] = _json_name(values[key])
    return values


def _json_name(value: object) -> Hashable:
    """Return a vertex's name. networkx saves a tuple as a list, which becomes text: `(0, 1)`."""

    def as_tuples(part: object) -> object:
        if isinstance(part, list):
            return tuple(map(as_tuples, part))
        return float(part) if isinstance(part, Decimal) else part

    if isinstance(value, bool) or not isinstance(value, str | int | list | Decimal):
        raise InputError(f"{quoted(value)} cannot name a vertex")
    return value if isinstance(value, str | int) else str(as_tuples(value))


def _picked(values: dict[str, Any], wanted: Iterable[str]) -> dict[str, Any]:
    """Return the wanted keys, in whatever case they were written."""
    by_key = {normalise_key(key): value for key, value in values.items()}
    return {key: by_key[key] for key in wanted if key in by_key}


def _check_lists(nodes: list[Hashable], edges: list[tuple[Hashable, Hashable]]) -> None:
    check_size(len(nodes), len(edges))
    listings = Counter(nodes)
    if len(listings) < len(nodes):
        raise InputError(f"the node {vertex_repr(listings.most_common(1)[0][0])} is listed twice")
    for edge in edges:
        for end in edge:
            if end not in listings:
                raise InputError(f"an edge ends at {vertex_repr(end)}, {not_a_vertex(end, nodes)}")


def _note_merged_edges(source: Source, graph: Any, listed: int, reason: str) -> None:
    if merged := listed - graph.number_of_edges():
        warn(f"left out {plural(merged, 'repeated edge')}, since {reason}", file=source.name)
