"""Answers that need no text. Each flatters some metric, so a result means little without them."""

import random

from senseinduce.io.labelling import Labelling

_RANDOM_CLUSTERS = 4  # as in SemEval-2010's baseline


def baselines(gold: Labelling, *, seed: int = 0) -> dict[str, Labelling]:
    """Label the gold usages in three trivial ways.

    Args:
        gold: The usages to label.
        seed: The seed of `random`.

    Returns:
        `one-cluster`, which paired F and fuzzy B-Cubed reward; `singletons`, which V-measure,
        fuzzy NMI and purity reward; and `random`, with four clusters a word.

    >>> baselines({"bass": {"1": {"fish": 1}}})["one-cluster"]
    {'bass': {'1': {'#': 1.0}}}
    """
    one, singletons, by_chance = {}, {}, {}
    for item, answers in gold.items():
        draw = random.Random(f"baseline {seed} {item}").randrange
        one[item] = {usage: {"#": 1.0} for usage in answers}
        singletons[item] = {usage: {f"#{usage}": 1.0} for usage in answers}
        by_chance[item] = {usage: {f"#{draw(_RANDOM_CLUSTERS)}": 1.0} for usage in sorted(answers)}
    return {"one-cluster": one, "singletons": singletons, "random": by_chance}
