"""WordNet: the database, relatedness, and the mapping of induced senses onto it."""

from senseinduce.senses.sense import Match
from senseinduce.wordnet.alignment import Aligner, Alignment, Evidence
from senseinduce.wordnet.database import Synset, WordNet
from senseinduce.wordnet.mapping import class_name, likeliest_sense, sense_matrix
from senseinduce.wordnet.relatedness import Relatedness

__all__ = [
    "Aligner",
    "Alignment",
    "Evidence",
    "Match",
    "Relatedness",
    "Synset",
    "WordNet",
    "class_name",
    "likeliest_sense",
    "sense_matrix",
]
