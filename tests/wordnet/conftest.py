from pathlib import Path

import pytest

from senseinduce.wordnet.network import Network


@pytest.fixture(scope="session")
def network(wordnet):
    return Network.of(wordnet)


@pytest.fixture(scope="module")
def nltk(network):
    pytest.importorskip("nltk")
    if not network.wordnet.file("index.sense").text:
        pytest.skip("NLTK needs WordNet's index.sense")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[2])
        patch.setenv("NLTK_DATA", "")  # so that it is put back
        from benchmarks.nltk_peer import Nltk

        yield Nltk(network)


@pytest.fixture
def toy(tmp_path):
    """A database of four nouns, with no index.sense."""
    folder = tmp_path / "toy"
    folder.mkdir()
    lines = [
        "00000100 03 n 01 animal 0 003 ~ 00000200 n 0000 ~ 00000300 n 0000 ~ 00000400 n 0000 | it",
        '00000200 05 n 02 Sea_dog 0 seal a 001 @ 00000100 n 0000 | it swims; "a seal barked"',
        "00000300 05 n 01 mouse 0 001 @ 00000100 n 0000 | it squeaks",
        "00000400 05 n 01 émeu 0 001 @ 00000100 n 0000 | it runs",
    ]
    entries = {"animal": 100, "mouse": 300, "sea_dog": 200, "seal": 200, "émeu": 400}
    index = "".join(f"{entry} n 1 1 @ 1 0 {offset:08}\n" for entry, offset in entries.items())
    for name in ("noun", "verb", "adj", "adv"):
        (folder / f"data.{name}").touch()
        (folder / f"index.{name}").touch()
    data = b"".join(line.encode().ljust(99) + b"\n" for line in ["  1 A licence", *lines])
    (folder / "data.noun").write_bytes(data)
    (folder / "index.noun").write_bytes(f"  1 A licence\n{index}".rstrip().encode())
    (folder / "noun.exc").write_text("mice mouse\n")
    return folder
