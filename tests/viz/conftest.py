from dataclasses import replace

import pytest

import senseinduce as si
from senseinduce.senses.sense import Match

HOSTILE = ["</script>", "<img src=x onerror=alert(1)>", "$x$", "=1+1", '"><b>&amp;\x07']


@pytest.fixture(scope="session")
def saved(sample_senses, tmp_path_factory):
    path = tmp_path_factory.mktemp("viz") / "senses"
    sample_senses.save(path)
    return path


@pytest.fixture(scope="session")
def hostile_texts():
    return HOSTILE


@pytest.fixture(scope="session")
def hostile(sample_senses):
    """An inventory with markup, TeX and formulas wherever a corpus could put them."""
    word, text = sample_senses["mole"], " ".join(HOSTILE)
    first, second, *rest = word.senses
    line = replace(
        first.examples[0],
        text=f"=1+1 mole {text}",
        start=5,
        end=9,
        document="=1+1",
        metadata={"title": text},
        clues=tuple(HOSTILE),
    )
    senses = (
        replace(first, label="=1+1", examples=(line,), wordnet=Match("</script>", text, 0.5)),
        replace(second, label=HOSTILE[1], related=tuple(HOSTILE)),
        *rest,
    )
    word = replace(
        word,
        senses=senses,
        notes=(text,),
        graph=replace(word.graph, words=(*HOSTILE, *word.graph.words[len(HOSTILE) :])),
        documents=tuple((id, {"kind": HOSTILE[n % 5]}) for n, (id, _) in enumerate(word.documents)),
        unseen=(),
    )
    named = replace(word, target=replace(word.target, lemma="</script> & $x$ +100%"))
    return si.Inventory.of([word, named], sample_senses.language, {"method": text})


@pytest.fixture(scope="module")
def window(browser):
    """One for all of a file's pages, as each new one costs a second."""
    context = browser.new_context()
    context.new_page()  # keeps it open
    return context


@pytest.fixture
def visit(window):
    """Opens a file. The test fails if the page logs an error, alerts or asks for anything else."""
    pages, faults = [], []

    def open_page(path, fragment="", viewport=None, color_scheme="light"):
        page, address = window.new_page(), path.as_uri()
        pages.append(page)
        page.set_viewport_size(viewport or {"width": 1280, "height": 720})
        page.emulate_media(color_scheme=color_scheme)
        page.set_default_timeout(15_000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        page.goto(address + fragment)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults
