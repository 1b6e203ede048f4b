"""Find the senses of words in your own text, and tag new occurrences.

>>> import senseinduce as si
>>> index = si.Index.build(sample)
>>> senses = si.induce(index, ["bass", "crane"], method="usage-graph")
>>> fish, music = senses.tag(["We caught a bass in the lake.", "He played bass in a jazz trio."])
>>> fish.sense != music.sense
True
"""

lazy from importlib.metadata import version as _version

lazy from senseinduce.analysis.change.results import Changes
lazy from senseinduce.corpus.concordance import Example
lazy from senseinduce.corpus.index import Index
lazy from senseinduce.corpus.language import Language
lazy from senseinduce.evaluation import Scores, score
lazy from senseinduce.io.records import Document, Usage
lazy from senseinduce.runtime.errors import (
    InputError,
    InputTypeError,
    ModelError,
    SenseinduceError,
    SettingError,
    StoreError,
    UnknownWordError,
)
lazy from senseinduce.runtime.parallel import scheduler
lazy from senseinduce.runtime.reporting import listening
lazy from senseinduce.senses.inventory import Inventory
lazy from senseinduce.senses.sense import Sense, Tag
lazy from senseinduce.senses.word import Word
lazy from senseinduce.server.serving import serve
lazy from senseinduce.wordnet import WordNet
lazy from senseinduce.workflows.benchmark import benchmark
lazy from senseinduce.workflows.change import change, write_changes
lazy from senseinduce.workflows.cluster import cluster
lazy from senseinduce.workflows.compare import compare
lazy from senseinduce.workflows.counts import sense_counts
lazy from senseinduce.workflows.discover import discover
lazy from senseinduce.workflows.edit import edit
lazy from senseinduce.workflows.export import export
lazy from senseinduce.workflows.graph import graph
lazy from senseinduce.workflows.induce import induce, induce_all
lazy from senseinduce.workflows.info import info
lazy from senseinduce.workflows.map import map_senses
lazy from senseinduce.workflows.score import judge
lazy from senseinduce.workflows.search import search
lazy from senseinduce.workflows.sketch import sketch
lazy from senseinduce.workflows.suggest import suggest
lazy from senseinduce.workflows.tag import highlight, tag, tag_corpus, write_tags
lazy from senseinduce.workflows.teach import teach
lazy from senseinduce.workflows.vectorizer import SenseVectorizer
lazy from senseinduce.workflows.viz import draw, visualise
lazy from senseinduce.workflows.wsd import wsd

__all__ = [
    "Changes",
    "Document",
    "Example",
    "Index",
    "InputError",
    "InputTypeError",
    "Inventory",
    "Language",
    "ModelError",
    "Scores",
    "Sense",
    "SenseVectorizer",
    "SenseinduceError",
    "SettingError",
    "StoreError",
    "Tag",
    "UnknownWordError",
    "Usage",
    "Word",
    "WordNet",
    "benchmark",
    "change",
    "cluster",
    "compare",
    "discover",
    "draw",
    "edit",
    "export",
    "graph",
    "highlight",
    "induce",
    "induce_all",
    "info",
    "judge",
    "listening",
    "map_senses",
    "scheduler",
    "score",
    "search",
    "sense_counts",
    "serve",
    "sketch",
    "suggest",
    "tag",
    "tag_corpus",
    "teach",
    "visualise",
    "write_changes",
    "write_tags",
    "wsd",
]


def __getattr__(name: str) -> str:
    if name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _version(__name__)
