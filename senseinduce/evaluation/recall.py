"""Supervised recall: how well the clusters disambiguate once some labels have named them."""

import random
from pathlib import Path

from senseinduce.io.labelling import Labelling, read_key
from senseinduce.runtime.errors import InputError
from senseinduce.runtime.files import PathLike
from senseinduce.wordnet.supervised import likeliest_sense, sense_matrix

Split = tuple[Labelling, Labelling]  # gold labels to map with, and gold labels to test on


def mapped_hits(predictions: Labelling, split: Split) -> dict[str, tuple[int, int]]:
    """For each item, the test usages that get their gold sense, and the test usages in all.

    P(sense | cluster) is estimated on the split's first part, and a test usage takes the sense
    that its cluster weights make likeliest. An abstention is wrong, and so is a cluster that the
    first part never shows.
    """
    mapping, test = split
    hits = {}
    for item, held_out in test.items():
        answers = predictions.get(item, {})
        labelled = mapping.get(item, {}).items()
        matrix = sense_matrix((answers.get(instance, {}), gold) for instance, gold in labelled)
        right = sum(
            likeliest_sense(matrix, answers.get(instance, {})) in gold
            for instance, gold in held_out.items()
        )
        hits[item] = right, len(held_out)
    return hits


def random_splits(gold: Labelling, *, folds: int = 5, seed: int = 0) -> list[Split]:
    """Deal each word's usages into folds, and test on each in turn: five give 80/20 splits."""
    splits: list[Split] = [({}, {}) for _ in range(folds)]
    for item, answers in gold.items():
        instances = sorted(answers)
        random.Random(f"{seed} {instances[:1]}").shuffle(instances)  # the same under any item name
        for fold, (mapping, test) in enumerate(splits):
            test[item] = {instance: answers[instance] for instance in instances[fold::folds]}
            mapping[item] = {key: answers[key] for key in instances if key not in test[item]}
    return splits


def read_splits(folder: PathLike) -> list[Split]:
    """Read SemEval-2010's splits: `mapping.1.key` with `test.1.key`, and so on."""
    mappings = sorted(Path(folder).glob("mapping.*key"))
    if not mappings:
        raise InputError(
            f"{folder} holds no mapping splits. "
            "Name a folder with pairs of files such as mapping.1.key and test.1.key."
        )
    return [
        (read_key(path), read_key(path.with_name(path.name.replace("mapping", "test", 1))))
        for path in mappings
    ]
