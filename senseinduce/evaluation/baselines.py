"""Answers that need no text. Each flatters some metric, so a result means little without them."""

import random

from senseinduce.io.labelling import Labelling


def one_cluster(gold: Labelling) -> Labelling:
    """Each word has one sense. Paired F and fuzzy B-Cubed reward this."""
    return {item: {instance: {"0": 1.0} for instance in gold[item]} for item in gold}


def singletons(gold: Labelling) -> Labelling:
    """Each usage is a sense of its own. V-measure, fuzzy NMI and purity reward this."""
    return {item: {instance: {f"#{instance}": 1.0} for instance in gold[item]} for item in gold}


def random_clusters(gold: Labelling, *, clusters: int = 4, seed: int = 0) -> Labelling:
    """Each usage falls in one of a few clusters at random. SemEval-2010's baseline had four."""
    labelling: Labelling = {}
    for item, answers in gold.items():
        draw = random.Random(f"baseline {seed} {item}").randrange
        labelling[item] = {instance: {str(draw(clusters)): 1.0} for instance in sorted(answers)}
    return labelling


def baselines(gold: Labelling, *, seed: int = 0) -> dict[str, Labelling]:
    """All three, by name."""
    return {
        "one-cluster": one_cluster(gold),
        "singletons": singletons(gold),
        "random": random_clusters(gold, seed=seed),
    }
