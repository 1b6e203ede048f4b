import pytest

from senseinduce.methods.shared.word_groups import GroupMethod
from senseinduce.senses.word import WordGraph
from senseinduce.workflows import induce as workflow

BIRDS, NESTS, MACHINES = ["bird", "flock"], ["chick", "nest"], ["cable", "machine"]


@pytest.fixture
def crane(sample_index, monkeypatch):
    """The senses of crane, by a method that finds the given groups."""

    def senses(groups, structure=None, senses=None, **settings):
        class Given(GroupMethod):
            name = "given"

            def induce(self, job):
                return self.senses_of(job, groups, structure)

        monkeypatch.setattr(workflow, "get_method", lambda *_: Given(**settings))
        return workflow.induce(sample_index, "crane", method="given", senses=senses)

    return senses


@pytest.mark.parametrize("refine", [0, 3])
def test_usages_are_tagged_by_what_surrounds_the_members(crane, refine):
    inventory = crane([BIRDS, MACHINES], refine=refine)
    related = {sense.id: list(sense.related) for sense in inventory["crane"].senses}
    [wild] = inventory.tag("The crane spread its wings and flew over the marsh.")
    [steel] = inventory.tag("The crane lifted a steel beam on the building site.")
    assert (related[wild.sense], related[steel.sense]) == (BIRDS, MACHINES)


def test_groups_with_like_usages_are_merged_unless_that_is_off(crane):
    groups = [BIRDS, MACHINES, NESTS]
    for options in {}, {"senses": 2, "merge": 0.0}:
        found = {frozenset(sense.related) for sense in crane(groups, **options)["crane"].senses}
        assert found == {frozenset(BIRDS + NESTS), frozenset(MACHINES)}
    assert len(crane(groups, merge=0.0)["crane"].senses) == 3


def test_a_member_that_does_not_fit_its_senses_usages_is_not_listed(crane):
    def related(**settings):
        word = crane([[*BIRDS, "loan"], MACHINES], **settings)["crane"]
        return {member for sense in word.senses for member in sense.related}

    assert related(min_fit=-1.0) - related() == {"loan"}


def test_senses_are_merged_down_to_the_most_allowed(crane):
    assert len(crane([BIRDS, MACHINES, NESTS], merge=0.0, most_senses=2)["crane"].senses) == 2


def test_a_group_of_unknown_words_leaves_the_structure_in_step(crane):
    structure = WordGraph(("zzz", "bird", "cable"), (1, 1, 1), clusters=(0, 1, 2))
    word = crane([["zzz"], BIRDS, MACHINES], structure)["crane"]
    assert word.structure.clusters == (-1, 0, 1)
    assert {sense.clusters: sense.related[0] for sense in word.senses} == {
        (0,): "bird",
        (1,): "cable",
    }
