"""The classic methods: their scores on tune/coarsewsd, and their speed against the peers."""

import shutil
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest import mock

import senseinduce as si
from benchmarks import harness
from benchmarks.harness import COARSEWSD, SEEDS, lemmas, peer, spread, table, wikipedia
from senseinduce.graphs.clustering import markov_clusters
from senseinduce.methods import DEFAULT, get_method
from senseinduce.methods.hyperlex import HubTree
from senseinduce.runtime.parallel import serial_blas
from senseinduce.runtime.store import CACHE
from senseinduce.workflows.compare import COMPARED
from tests import references

CLASSIC = [name for name in COMPARED if name != DEFAULT]
ARI_TARGETS = {"context": 0.35, "hyperlex": 0.25, "pagerank": 0.25, "markov": 0.25, "cbc": 0.25}
# In an order in which each method adds only its own to the caches before it.
CACHES = {
    "context": "word space (all methods)",
    "markov": "lists (markov)",
    "lin-tree": "Lin's features (lin-tree)",
    "cbc": "features, thesaurus and committees (cbc)",
}
PREPARE = """
import sys, senseinduce as si
from senseinduce.methods import get_method
get_method(sys.argv[1]).prepare(si.Index.open(sys.argv[2]))
"""


def measured(index, name, seeds=SEEDS, **options):
    """Each seed's ARI; and as table cells, the senses a word and the share of usages tagged."""
    runs = [harness.induce_then_tag(index, method=name, seed=seed, **options) for seed in seeds]
    counts = [len(word.senses) for _, senses in runs for word in senses.values()]
    tagged = statistics.mean(scores["coverage"] for scores, _ in runs)
    aris = [scores["ari"] for scores, _ in runs]
    return aris, f"{statistics.mean(counts):.1f} ({max(counts)})", f"{tagged:.0%}"


def quality():
    rows = []
    for name in CLASSIC:
        aris, *cells = measured(wikipedia(), name)
        [paper], senses, _ = measured(wikipedia(), name, [0], preset="paper")
        rows.append(
            [name, spread(aris), ARI_TARGETS.get(name, "-"), *cells, f"{paper:.3f}", senses]
        )
    peer("lsa")
    lsa = si.score(COARSEWSD, harness.WORK / "lsa.jsonl")["ari"]
    rows.append(["peers.py lsa", f"{lsa:.3f}", "-", "-", "100%", "-", "-"])
    rows.append(["one sense a word", "0 by definition", "-", "1", "100%", "-", "-"])
    header = ["method", "mean ARI", "target", "senses a word (most); target 10", "tagged"]
    title = "tune/coarsewsd, induced from Wikipedia and then tagged"
    table(title, [*header, "ARI, paper preset", "senses, paper preset"], rows)


def speed():
    against_lsa()
    against_count()
    against_networkx()
    against_mcl()


def against_lsa():
    def one_by_one(name):
        return [si.induce(wikipedia(), lemma, method=name) for lemma in lemmas()]

    lsa, rows = peer("lsa").stages["induce"], []
    for name in CLASSIC:
        seconds = best_time(partial(one_by_one, name))
        rows.append([name, f"{seconds / len(lemmas()):.3f}", f"{lsa / seconds:.1f}x"])
    title = f"Inducing, where peers.py lsa takes {lsa / len(lemmas()):.2f} s a word"
    table(title, ["method", "s a word", "against lsa; target 4x"], rows)


def against_count():
    count, rows = peer("count").seconds, []
    with tempfile.TemporaryDirectory() as folder:
        bare = Path(folder) / "wiki.index"
        shutil.copytree(wikipedia().store.path, bare, ignore=shutil.ignore_patterns(CACHE))
        for name, cache in CACHES.items():
            built = harness.timed(sys.executable, "-c", PREPARE, name, bare)
            share = f"{built.seconds / count:.2f}x"
            rows.append([cache, f"{built.seconds:.1f}", share, f"{built.gigabytes:.2f}"])
    header = ["cache", "s", "of count's time; target 2x at most", "peak GB; target 4 at most"]
    table(f"Building the caches, where peers.py count takes {count:.1f} s", header, rows)


def against_networkx():
    """Both sides go from a word's contexts to its hubs and votes, at the paper's settings."""

    def hubs_and_votes(method, job):
        bags = method.bags(job)
        graph = method.graph(bags)
        tree = HubTree.of(graph, method.hubs(graph, bags.present.shape[0]))
        return [graph.words[hub] for hub in tree.hubs], tree.votes

    rows = []
    for name in ("hyperlex", "pagerank"):
        method = get_method(name, preset="paper")
        ours = theirs = same = 0
        for lemma in lemmas():
            job = references.job(wikipedia(), lemma, method)
            lists, tie = references.word_lists(job, method.scope)
            start = time.perf_counter()
            hubs, _ = references.hub_method(method, lists, tie)
            theirs += time.perf_counter() - start
            ours += best_time(partial(hubs_and_votes, method, job))
            same += hubs_and_votes(method, job)[0] == hubs
        rows.append([name, f"{ours:.3f}", f"{theirs:.2f}", f"{theirs / ours:.1f}x", same])
    header = ["method", "ours, s", "networkx, s", "ratio; target 20x", "words with the same hubs"]
    table(f"Hubs and votes of {len(lemmas())} words", header, rows)


def against_mcl():
    with mock.patch("senseinduce.methods.markov.markov_clusters", wraps=markov_clusters) as spy:
        si.induce(wikipedia(), lemmas(), method="markov")
    graphs = [call.args[0] for call in spy.call_args_list]
    graphs = [replace(g, words=[f"{n}:{word}" for word in g.words]) for n, g in enumerate(graphs)]
    found = [references.partition(graph.words, markov_clusters(graph)) for graph in graphs]
    ours = best_time(lambda: [markov_clusters(graph) for graph in graphs])
    rivals = {"markov-clustering": lambda: set().union(*map(references.package_mcl, graphs))}
    if shutil.which("mcl"):
        inputs = [references.mcl_input(graph) for graph in graphs]
        rivals["mcl, a process a graph"] = lambda: set().union(*map(references.debian_mcl, inputs))
        rivals["mcl, one process for all"] = partial(references.debian_mcl, "".join(inputs))
    rows = [["ours", f"{ours:.3f}", "-", "-"]]
    for name, run in rivals.items():
        theirs = run()
        same = sum(clusters <= theirs for clusters in found)
        seconds = best_time(run)
        rows.append([name, f"{seconds:.3f}", f"{seconds / ours:.1f}x", same])
    size = statistics.mean(len(graph.words) for graph in graphs)
    table(
        f"Markov clustering of {len(graphs)} local graphs, of {size:.0f} words on average",
        ["program", "s", "ratio; target 2x", "graphs with the same clusters"],
        rows,
    )


def best_time(work, repeats=3):
    times = []
    with serial_blas():
        for _ in range(repeats):
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
    return min(times)


def main():
    quality()
    speed()


if __name__ == "__main__":
    main()
