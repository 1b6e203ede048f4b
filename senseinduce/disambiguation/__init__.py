"""The ways to choose among a word's senses in WordNet, with no labelled text."""

from senseinduce.runtime.settings import Registry
lazy from senseinduce.disambiguation.base import WsdMethod

DEFAULT = "blend"
METHODS: Registry[WsdMethod] = Registry(
    "method",
    __name__,
    {
        "blend": "blend:Blend",
        "first-sense": "base:FirstSense",
        "random": "base:Random",
        "lesk": "lesk:Lesk",
        "simplified-lesk": "lesk:SimplifiedLesk",
        "extended-lesk": "lesk:ExtendedLesk",
        "senserelate": "lesk:SenseRelate",
        "density": "density:Density",
        "selectional": "selectional:Selectional",
        "pagerank": "pagerank:PersonalisedPageRank",
        "iterative": "iterative:Iterative",
        "recursive-filtering": "filtering:RecursiveFiltering",
        "compounds": "compounds:Compounds",
    },
)
