"""The ways to choose among a word's senses in WordNet, with no labelled text."""

DEFAULT = "blend"
# Each method's module and class.
METHODS = {
    "blend": "blend.Blend",
    "first-sense": "baselines.FirstSense",
    "random": "baselines.Random",
    "lesk": "senserelate.Lesk",
    "simplified-lesk": "lesk.SimplifiedLesk",
    "extended-lesk": "lesk.ExtendedLesk",
    "senserelate": "senserelate.SenseRelate",
    "density": "density.Density",
    "selectional": "selectional.Selectional",
    "pagerank": "pagerank.PageRank",
}
