"""Slow, obvious versions of the graph steps, and other people's MCL, for tests and benchmarks."""

import subprocess
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np

from senseinduce.corpus.contexts import sample
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.graphs.cooccurrence import in_scope
from senseinduce.graphs.graph import Graph
from senseinduce.methods.base import Job

TARGET = ("the target",)


def graph_of(weights):
    """The graph of {"a b": weight}, its words in order of first appearance."""
    ends = " ".join(weights).split()
    words = list(dict.fromkeys(ends))
    places = np.array([words.index(word) for word in ends])
    values = np.array(list(weights.values()), float)
    return Graph(words, np.ones(len(words), int), places[::2], places[1::2], values, "given")


def job(index, word, method):
    target = resolve(index, word)
    contexts, _ = sample(index, find(index, target)[0], method.sample, 0)
    return Job(target, contexts, index, index, None, 0)


def word_lists(job, scope, window=0):
    """Each context's content words, and a key that sorts words as the vocabulary does."""
    contexts = job.contexts
    is_kept = job.index.vocabulary.is_content[contexts.ids].tolist()
    rows = np.where(in_scope(contexts, scope, window), contexts.tokens, -1).tolist()
    lists = [[contexts.words[t] for t in row if t >= 0 and is_kept[t]] for row in rows]
    lists = [[word for word in row if word not in job.target.words] for row in lists]
    return lists, dict(zip(contexts.words, contexts.ids.tolist(), strict=True)).get


def hyperlex_graph(lists, tie, min_count, min_words, min_pair, max_distance):
    """The graph, whose nodes are ranked by falling frequency; and how many contexts it is from."""
    before = Counter(word for words in lists for word in set(words))
    bags = [{word for word in words if before[word] >= min_count} for words in lists]
    bags = [bag for bag in bags if len(bag) >= min_words]
    counts = Counter(word for bag in bags for word in bag)
    graph = nx.Graph()
    for rank, word in enumerate(sorted(counts, key=lambda w: (-counts[w], -before[w], tie(w)))):
        graph.add_node(word, rank=rank, count=counts[word])
    pairs = Counter(pair for bag in bags for pair in combinations(sorted(bag), 2))
    for (a, b), together in pairs.items():
        distance = 1 - together / min(counts[a], counts[b])
        if together >= min_pair and distance <= max_distance:
            graph.add_edge(a, b, distance=distance, similarity=1 - distance)
    return graph, len(bags)


def hyperlex_hubs(graph, least_count, degree, mean_distance):
    remaining, hubs = graph.copy(), []
    for word in graph:
        if graph.nodes[word]["count"] < least_count:
            break
        if word not in remaining:
            continue
        commonest = sorted(remaining[word], key=lambda other: graph.nodes[other]["rank"])[:degree]
        distances = [graph[word][other]["distance"] for other in commonest]
        if len(commonest) == degree and sum(distances) / degree < mean_distance:
            hubs.append(word)
            remaining.remove_nodes_from([word, *remaining[word]])
    return hubs


def pagerank(graph, damping):
    """On the paper's scale, where ranks sum to the number of words."""
    joined = graph.subgraph(word for word in graph if graph.degree(word))
    ranks = nx.pagerank(joined, damping, weight="similarity", tol=1e-13, max_iter=2000)
    return {word: ranks[word] * len(ranks) if word in ranks else 1 - damping for word in graph}


def pagerank_hubs(graph, least_count, damping, most):
    ranks, barred, hubs = pagerank(graph, damping), set(), []
    for word in sorted(graph, key=lambda word: -round(ranks[word], 6)):
        if graph.nodes[word]["count"] < least_count:
            break
        if word not in barred and graph.degree(word):
            hubs.append(word)
            barred.update(graph[word])
    return hubs[:most]


def votes(graph, hubs):
    """Each word's hub and vote. Of equal edges, the one between commoner words is taken."""
    rank = dict(graph.nodes(data="rank"))
    ordered = sorted(
        graph.edges(data="distance"), key=lambda e: (e[2], *sorted([rank[e[0]], rank[e[1]]]))
    )
    joined = nx.Graph()
    joined.add_edges_from(((TARGET, hub) for hub in hubs), distance=0, order=0)
    for order, (a, b, distance) in enumerate(ordered, 1):
        joined.add_edge(a, b, distance=distance, order=order)
    tree = nx.minimum_spanning_tree(joined, weight="order")
    tree.remove_nodes_from([TARGET])
    return {
        word: (hub, 1 / (1 + depth))
        for hub in hubs
        for word, depth in nx.shortest_path_length(tree, hub, weight="distance").items()
    }


def hub_method(method, lists, tie):
    """A whole method, where its settings add nothing to the paper's steps: hubs and votes."""
    graph, contexts = hyperlex_graph(
        lists, tie, method.min_count, method.min_words, method.min_pair, method.max_distance
    )
    least = method.min_frequency * contexts
    if method.name == "hyperlex":
        hubs = hyperlex_hubs(graph, least, method.hub_degree, method.hub_distance)
    else:
        hubs = pagerank_hubs(graph, least, method.damping, method.most_hubs)
    return hubs, votes(graph, hubs)


def local_graph(lists, target, first, second):
    """Dorow and Widdows's steps. Of equally strong neighbours, the earlier node is taken."""
    order = {word: place for place, word in enumerate(lists)}

    def strongest(word, most):
        others = (other for other in lists[word] if other != target)
        return sorted(others, key=lambda other: (-lists[word][other]["weight"], order[other]))[
            :most
        ]

    nearest = strongest(target, first)
    further = [word for near in nearest for word in strongest(near, second)]
    local = lists.subgraph(nearest + further).copy()
    local.add_edges_from((TARGET, word) for word in nearest)
    while dangling := [word for word in local if local.degree(word) < 2 and word != TARGET]:
        local.remove_nodes_from(dangling)
    local.remove_nodes_from([TARGET])
    return local


def chinese_whispers(graph, sweeps, seed, damping):
    """Visiting the nodes in our order, for weights that leave no ties."""
    divisor = {"top": lambda degree: 1, "lin": lambda degree: degree, "log": np.log1p}[damping]
    words, labels, random = list(graph), {word: word for word in graph}, np.random.default_rng(seed)
    for _ in range(sweeps):
        order, _ = random.permutation(len(words)), random.random(len(words))
        for word in map(words.__getitem__, order):
            totals = Counter()
            for other, edge in graph[word].items():
                totals[labels[other]] += edge["weight"] / divisor(graph.degree(other))
            labels[word] = max(totals, key=totals.get)
    return partition(words, np.array(list(labels.values())))


def partition(words, labels):
    return {frozenset(np.array(words)[labels == label].tolist()) for label in set(labels)}


def mcl_input(graph):
    lone = set(range(len(graph.words))) - {*graph.sources.tolist(), *graph.targets.tolist()}
    loops = [(graph.words[node], graph.words[node], 1) for node in lone]
    return "".join(f"{a}\t{b}\t{weight}\n" for a, b, weight in [*graph.edges(), *loops])


def debian_mcl(edges, inflation=2):
    """Van Dongen's own program, pruning as little as we do."""
    command = ["mcl", "-", "--abc", "-I", str(inflation), "-P", "1000000", "-o", "-"]
    done = subprocess.run(command, input=edges, capture_output=True, text=True, check=True)
    return {frozenset(line.split("\t")) for line in done.stdout.splitlines()}


def package_mcl(graph, inflation=2, expansion=2):
    """markov-clustering, given our loops, on a dense matrix: its faster way at this size."""
    import markov_clustering

    matrix = graph.to_scipy().toarray().astype(float)
    np.fill_diagonal(matrix, np.where(matrix.any(axis=1), matrix.max(axis=1), 1))
    flow = markov_clustering.run_mcl(
        matrix, expansion, inflation, loop_value=0, pruning_threshold=1e-6
    )
    return {frozenset(graph.words[n] for n in own) for own in markov_clustering.get_clusters(flow)}
