"""A sparse graph of words, and the forms that other programs take it in."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array
lazy import igraph
lazy import networkx as nx

from senseinduce.io.delimited import guard
from senseinduce.io.outputs import GRAPHS, Output
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.files import PathLike
lazy from senseinduce.graphs.exchange import write_xml

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t", ".edges": "\t"}


@dataclass(frozen=True, repr=False, eq=False)
class Graph:
    """Words, and weighted edges between them. An undirected edge is listed once.

    Attributes:
        words, counts: Each node's word, and how often it occurs.
        sources, targets, weights: Each edge's two indices into `words`, and its weight.
        measure: The name of the weights: dice, count, cosine...
        is_distance: Whether they are distances. Other programs get those as `distance` and
            similarities as `weight`, so that neither can pass for the other.
        is_directed: Whether an edge leads only from its source to its target.
        relations: Each edge's dependency relation; two words may then have several edges.

    >>> graph = si.graph(index, "bass")
    >>> len(graph.to_networkx()) == graph.to_scipy().shape[0] == len(graph.words)
    True
    >>> graph.save("bass.graphml")
    """

    words: Sequence[str]
    counts: Array
    sources: Array
    targets: Array
    weights: Array
    measure: str
    is_distance: bool = False
    is_directed: bool = False
    relations: Sequence[str] | None = None

    @classmethod
    def of(cls, words: Sequence[str], counts: Array, matrix: csr_array, measure: str) -> Graph:
        """The undirected graph of a matrix of similarities; a pair takes its larger entry."""
        pairs = coo_array(matrix.maximum(matrix.T))
        kept = (pairs.row < pairs.col) & (pairs.data > 0)
        return cls(words, counts, pairs.row[kept], pairs.col[kept], pairs.data[kept], measure)

    @property
    def summary(self) -> str:
        size = f"{len(self.words):,} words and {len(self.weights):,} edges"
        return f"{size} ({self.measure}, a {'distance' if self.is_distance else 'similarity'})"

    def similarities(self) -> Array:
        """[edge] its weight, for a step that follows the heavier edge."""
        if self.is_distance:
            raise SettingError(
                f"This graph's weights ({self.measure}) are distances, and this step needs "
                "similarities. Call as_similarities() first, or build it with another weight."
            )
        return self.weights

    def distances(self) -> Array:
        """[edge] its weight, for a step that follows the lighter edge."""
        if not self.is_distance:
            raise SettingError(
                f"This graph's weights ({self.measure}) are similarities, and this step needs "
                "distances. Build it with the weight 'hyperlex'."
            )
        return self.weights

    def as_similarities(self) -> Graph:
        """The same edges, a distance d from 0 to 1 becoming 1 - d."""
        if not self.is_distance:
            return self
        measure = f"1 - {self.measure}"
        return replace(self, weights=1 - self.weights, measure=measure, is_distance=False)

    def with_edges(self, edges: Array) -> Graph:
        """Only these edges, given as indices or as a mask."""
        edges = np.arange(len(self.weights))[edges]
        return replace(
            self,
            sources=self.sources[edges],
            targets=self.targets[edges],
            weights=self.weights[edges],
            relations=self.relations and [self.relations[edge] for edge in edges.tolist()],
        )

    def with_nodes(self, nodes: Array) -> Graph:
        """Only these nodes, in this order, and the edges between them."""
        renumbered = np.full(len(self.words), -1)
        renumbered[nodes] = np.arange(len(nodes))
        inner = self.with_edges((renumbered[self.sources] >= 0) & (renumbered[self.targets] >= 0))
        return replace(
            inner,
            words=[self.words[node] for node in nodes.tolist()],
            counts=self.counts[nodes],
            sources=renumbered[inner.sources],
            targets=renumbered[inner.targets],
        )

    def without_isolates(self) -> Graph:
        """Only the words that have an edge."""
        return self.with_nodes(np.union1d(self.sources, self.targets))

    def to_scipy(self) -> csr_array:
        """[node, node] in the order of `words`. A distance of 0 is stored, and is an edge."""
        rows, columns, weights = self.sources, self.targets, self.weights
        if not self.is_directed:
            rows, columns = np.concatenate([rows, columns]), np.concatenate([columns, rows])
            weights = np.tile(weights, 2)
        return csr_array((weights, (rows, columns)), shape=(len(self.words),) * 2)

    def to_networkx(self) -> Any:
        """A networkx graph, whose nodes are the words and have a `count`."""
        kinds = (nx.MultiGraph, nx.MultiDiGraph) if self.relations else (nx.Graph, nx.DiGraph)
        graph = kinds[self.is_directed](measure=self.measure)
        counts = ({"count": count} for count in self.counts.tolist())
        graph.add_nodes_from(zip(self.words, counts, strict=True))
        names = list(self._attributes())
        graph.add_edges_from(
            (source, target, dict(zip(names, values, strict=True)))
            for source, target, *values in self.edges()
        )
        return graph

    def to_igraph(self) -> Any:
        """An igraph graph, whose vertices have a `name` and a `count`."""
        return igraph.Graph(
            n=len(self.words),
            edges=list(zip(self.sources.tolist(), self.targets.tolist(), strict=True)),
            directed=self.is_directed,
            graph_attrs={"measure": self.measure},
            vertex_attrs={"name": list(self.words), "count": self.counts.tolist()},
            edge_attrs=self._attributes(),
        )

    def edges(self) -> list[tuple[Any, ...]]:
        """Each edge as its two words, its weight, and its relation if it has one."""
        ends = ([self.words[node] for node in end.tolist()] for end in (self.sources, self.targets))
        return list(zip(*ends, *self._attributes().values(), strict=True))

    def save(self, path: PathLike, *, replace: bool = False) -> None:
        """Write GraphML, GEXF or an edge list, as the extension of `path` says.

        `replace` overwrites a file that is not an unchanged output of senseinduce.
        """
        output = Output(path, GRAPHS, replace=replace)
        extension = output.extension
        with output.draft() as draft:
            if extension not in _DELIMITERS:
                write_xml(self.to_networkx(), draft, extension)
                return
            with draft.open("w", encoding="utf-8", newline="") as file:
                table = csv.writer(file, delimiter=_DELIMITERS[extension], lineterminator="\n")
                table.writerow(["source", "target", *self._attributes()])
                words = np.array(list(map(guard, self.words)), object)
                weights = (f"{weight:.7g}" for weight in self.weights.tolist())
                relations = [map(guard, self.relations)] if self.relations else []
                columns = words[self.sources], words[self.targets], weights, *relations
                table.writerows(zip(*columns, strict=True))

    def _attributes(self) -> dict[str, list[Any]]:
        weights = {"distance" if self.is_distance else "weight": self.weights.tolist()}
        return weights | ({"relation": list(self.relations)} if self.relations else {})

    def __repr__(self) -> str:
        return f"<Graph of {self.summary}>"
