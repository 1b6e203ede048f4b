"""How good a labelling is: metrics, baselines and pseudo-words."""

from senseinduce.evaluation.inventories import wordnet_scores
from senseinduce.evaluation.scoring import Scores, score
from senseinduce.io.labelling import (
    Labelling,
    answer_of,
    item_name,
    read_gold,
    read_key,
    read_labelled,
    read_predictions,
    write_key,
)

__all__ = [
    "Labelling",
    "Scores",
    "answer_of",
    "item_name",
    "read_gold",
    "read_key",
    "read_labelled",
    "read_predictions",
    "score",
    "wordnet_scores",
    "write_key",
]
