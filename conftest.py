"""What the examples in docstrings may take as given. Each runs in an empty folder."""

import os
from pathlib import Path

import pytest

import senseinduce as si

SAMPLE = Path(__file__).parent / "corpora" / "sample.jsonl"
# Tests that are not about the language model run on counts, in child processes too.
os.environ["SENSEINDUCE_METHOD"] = "usage-graph"


@pytest.fixture(scope="session", autouse=True)
def _own_state_folder(tmp_path_factory):
    """The record of outputs is never the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session")
def sample_path():
    return SAMPLE


@pytest.fixture(scope="session")
def sample_index(tmp_path_factory):
    return si.Index.build(SAMPLE, tmp_path_factory.mktemp("sample") / "sample.index")


@pytest.fixture(scope="session")
def sample_senses(sample_index):
    return si.induce(sample_index, ["bass", "crane", "mole"], method="usage-graph")


@pytest.fixture(scope="session")
def wordnet():
    try:
        found = si.WordNet()
    except si.InputError as error:
        pytest.skip(str(error))
    if b"WordNet 3.0" not in found.file("data.noun").text[:2000]:
        pytest.skip(f"needs WordNet 3.0, and {found.folder} is another version")
    return found


@pytest.fixture(autouse=True)
def _example_names(request):
    """`si`, `sample` (a path), its `index`, `senses` of three words; `wordnet` if it is named."""
    if not isinstance(request.node, pytest.DoctestItem):
        return
    get, example = request.getfixturevalue, request.node.dtest
    get("monkeypatch").chdir(get("tmp_path"))
    names = {
        "si": si,
        "sample": SAMPLE,
        "index": get("sample_index"),
        "senses": get("sample_senses"),
    }
    if any("wordnet" in line.source.lower() for line in example.examples):
        names["wordnet"] = get("wordnet")
    get("doctest_namespace").update(names)
