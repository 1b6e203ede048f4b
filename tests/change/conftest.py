import random

import pytest

import senseinduce as si

TOPICS = {
    "animal": "cheese trap cat tail whisker barn grain nest owl squeak burrow fur",
    "computer": "click screen cursor keyboard button laptop drag cable menu icon desk scroll",
    "money": "loan credit deposit cash teller interest vault debt account coin mortgage fund",
    "river": "water mud reed fish stream boat flood willow shore heron current sand",
    "food": "bread soup oven salt butter plate spoon onion flour kitchen supper honey",
}
STYLES = ["carriage candle parlour servant", "motor telephone airport plastic"]


def sentence(draw, word, topic, year):
    around = draw.sample(TOPICS[topic].split(), 6) + draw.sample(STYLES[year >= 1960].split(), 1)
    draw.shuffle(around)
    return " ".join([*around[:4], word, *around[4:]]) + "."


@pytest.fixture(scope="session")
def documents():
    """One a year. *mouse* gains a sense in 1980, *bank* keeps two, and *pager* comes late."""
    draw, documents = random.Random(0), []
    for year in range(1900, 2020):
        uses = [
            ("mouse", "computer" if year >= 1980 and year % 4 else "animal"),
            ("bank", "money" if year % 2 else "river"),
            ("table", "food"),
            ("pager" if year >= 1990 else "thing", "computer"),
        ]
        text = "\n\n".join(sentence(draw, *use, year) for use in uses * 2)
        documents.append(si.Document(text, f"d{year}", {"date": f"{year}-03-01"}))
    return documents


@pytest.fixture(scope="session")
def dated(documents, tmp_path_factory):
    return si.Index.build(documents, tmp_path_factory.mktemp("dated") / "dated.index")


@pytest.fixture(scope="session")
def changes(dated):
    return si.change(dated, ["bank", "pager", "mouse", "table"], by="date")
