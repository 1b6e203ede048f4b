"""Chinese Whispers on a word's neighbourhood.

Biemann (2006). Chinese Whispers: an efficient graph clustering algorithm and its application to
natural language processing problems. TextGraphs-1, 73-80.
"""

from dataclasses import dataclass

from senseinduce.graphs.clustering import chinese_whispers
from senseinduce.methods.base import Job
from senseinduce.methods.shared.describe import Induced
from senseinduce.methods.shared.neighbourhood import drawing, groups_of, neighbourhood
from senseinduce.methods.shared.word_groups import AS_FOUND, GroupMethod
from senseinduce.runtime.settings import setting


@dataclass(frozen=True, kw_only=True)
class Whispers(GroupMethod):
    """Take the target out of the graph of its neighbours, and the rest falls apart by sense.

    Every word starts with a label of its own, then again and again takes the label that weighs
    most among its neighbours.
    """

    name = "whispers"
    paper = AS_FOUND | {"significance": 15.0, "damping": "top"}

    neighbours: int = setting(200, "most words in the neighbourhood", 2, 5000)
    significance: float = setting(0.0, "least log-likelihood of an edge; 0 scales", 0, 10_000)
    sweeps: int = setting(20, "most passes over the words", 1, 1000)
    damping: str = setting(
        "top",
        "divide a vote by its word's degree (lin), by its log, or not",
        choices=("top", "lin", "log"),
    )
    min_size: int = setting(3, "fewest words in a cluster", 1, 1000)

    def induce(self, job: Job) -> Induced:
        graph = neighbourhood(job, self.neighbours, self.significance)
        labels = chinese_whispers(graph, self.sweeps, job.seed, self.damping)
        groups = groups_of(graph, labels, self.min_size)
        return self.senses_of(job, groups, drawing(graph, groups))
