import json
from collections import Counter

import networkx as nx
import numpy as np
import pytest

import senseinduce as si
from senseinduce.disambiguation import DEFAULT, METHODS, tagging
from senseinduce.disambiguation.density import _branching
from senseinduce.disambiguation.pagerank import DAMPING, personalised
from senseinduce.wordnet import Relatedness
from senseinduce.wordnet import network as network_module
from senseinduce.wordnet.relatedness import MEASURES

RIVER = "The canoe drifted down the river to the bank, a muddy slope beside the water."
MONEY = "The bank accepts deposits and lends money."
XML = """<corpus><text id="d0"><sentence id="d0.s0">
<wf lemma="the" pos="DET">The</wf>
<instance id="d0.s0.t0" lemma="bank" pos="NOUN">bank</instance>
<instance id="d0.s0.t1" lemma="qzx" pos="VERB">qzxed</instance>
<instance id="d0.s0.t2" lemma="river" pos="VERB">rivers</instance>
</sentence><sentence id="d0.s1">
<instance id="d0.s1.t0" lemma="hot_dog" pos="NOUN">hot dogs</instance>
<wf lemma="with" pos="ADP">with</wf><wf lemma="mustard" pos="NOUN">mustard</wf>
</sentence></text></corpus>"""


@pytest.fixture
def tag(wordnet):
    def run(text, **options):
        return list(si.wsd(si.Document(text, "d"), wordnet=wordnet, **options))

    return run


def sense_of(tags, lemma):
    return next(tag.sense for tag in tags if tag.lemma == lemma)


def parsed(subject, verb, thing):
    rows = [(subject, "NOUN", 2, "nsubj"), (verb, "VERB", 0, "root"), (thing, "NOUN", 2, "obj")]
    lines = (
        f"{i}\t{w}\t{w}\t{p}\t_\t_\t{h}\t{r}\t_\t_\n" for i, (w, p, h, r) in enumerate(rows, 1)
    )
    return "".join(lines) + "\n"


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    things = {"eat": "salmon beef bread pork veal", "tune": "guitar violin piano cello flute"}
    path = tmp_path_factory.mktemp("treebank") / "corpus.conllu"
    path.write_text("".join(parsed("woman", v, t) for v in things for t in things[v].split()) * 9)
    return si.Index.build(path)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (
            "Sir William Walton was an actor",
            "Sir William Walton=sir william walton|was=be|actor=actor",
        ),
        ("the White House of the U.S.", "White House=white house|U.S=u.s."),
        ("She gave up hot dogs", "gave up=give up|hot dogs=hot dog"),
        ("hot, dogs on the hill", "hot=hot|dogs=dog|hill=hill"),
        (
            "well-known attorneys general",
            "well-known=well-known|attorneys general=attorney general",
        ),
        ("“Ünï” qzx, MICE’s geese", "MICE=mouse|geese=goose"),
        ("The/DT can/NN rusts/VBZ ./. Rivers/VBZ", "can=can|rusts=rust"),
        ("White_House#NNP is#VBZ in#IN", "White_House=white house|is=be"),
        ("a saw#n and he saw#v it", "saw=saw|saw=see"),
        ("Cranes/NNS fly/VBP", "Cranes=crane|fly=fly"),
        ("cranes fly, crane flies", "cranes=crane|fly=fly|crane flies=crane fly"),
        ("points of view, runners up", "points of view=point of view|runners up=runner-up"),
        ("It has not been seen", "seen=see"),
        ("Did you really go? We are giving up", "really=really|go=go|giving up=give up"),
        ("He has money, did. Gone", "has=have|money=money|did=do|Gone=go"),
        ("They/PRP have/VBP come/VBN", "come=come"),
        ("hot_ADJ dogs_NOUN", "hot_ADJ dogs=hot dog"),
        ("input/output and TCP/IP", "input=input|output=output|TCP=tcp|IP=ip"),
        ("", ""),
        ("... in this", ""),
    ],
)
def test_compounds_stop_words_lemmas_and_tags(tag, text, found):
    tags = tag(text, method="first-sense")
    assert "|".join(f"{text[t.start : t.end]}={t.lemma}" for t in tags) == found


def test_words_apart_are_not_a_hyphenated_lemma_where_another_fits(tag):
    assert [t.pos for t in tag("They had hot dogs.")] == ["v", "n"]


@pytest.mark.parametrize("name", ["in.vrt", "in.xml"])
def test_vertical_text_and_tei_are_tagged_under_their_own_tags(wordnet, tmp_path, name):
    rows = [("Saw", "NN", "saw"), ("blades", "NNS", "blade"), ("were", "VBD", "be")]
    rows += [("ground", "VVN", "grind")]
    vertical = "".join("\t".join(row) + "\n" for row in rows)
    tei = " ".join(f'<w pos="{pos}" lemma="{lemma}">{form}</w>' for form, pos, lemma in rows)
    texts = {
        "in.vrt": f"<doc>\n<s>\n{vertical}</s>\n</doc>\n",
        "in.xml": f"<TEI><text><body><p><s>{tei}</s></p></body></text></TEI>",
    }
    (tmp_path / name).write_text(texts[name])
    found = [(t.lemma, t.pos) for t in si.wsd(tmp_path / name, wordnet=wordnet)]
    assert found == [("saw", "n"), ("blade", "n"), ("grind", "v")]


def test_own_stop_words_replace_the_list(tag):
    assert [t.lemma for t in tag("often rivers", stop_words=["River", "rivers"])] == ["often"]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gives_well_formed_tags(tag, wordnet, treebank, method, monkeypatch):
    options = {"method": method} | ({"index": treebank} if METHODS[method].needs_index else {})
    text = f"{RIVER} {MONEY} Women eat bass. Qzx!"
    tags = tag(text, **options)
    assert len(tags) == 15
    for each in tags:
        assert wordnet.senses(each.lemma, each.pos)[each.sense].gloss == each.label
        assert 0 < each.confidence == max(each.scores.values()) <= sum(each.scores.values()) < 1.01
    assert tag("qzx", **options) == []
    assert len(tag("bank", **options)) == 1
    monkeypatch.setattr(tagging, "_SECTION", 3)
    assert tag(text, **options) == tags


@pytest.mark.parametrize(
    "method", ["blend", "simplified-lesk", "extended-lesk", "senserelate", "pagerank"]
)
def test_the_context_decides(tag, method):
    assert sense_of(tag(RIVER, method=method), "bank") == "bank%1:17:01::"
    bank = tag("bank#n accepts#v deposits#n and lends#v money#n", method=method)[0]
    assert bank.sense in ("bank%1:14:00::", "bank%1:06:00::")  # the firm, or its building
    assert {"deposit", "money"} & set(bank.clues)


def test_lesks_original_compares_definitions(tag):
    assert tag("crane#n stork#n", method="lesk")[0].sense == "crane%1:05:00::"  # wading birds


def test_with_no_evidence_the_first_sense_or_none(tag, wordnet):
    assert tag("bank#n", method="lesk")[0].sense == next(iter(wordnet.senses("bank", "n")))
    (silent,) = tag("bank#n", method="lesk", backoff=False)
    assert (silent.sense, silent.reason) == (None, tagging.NO_EVIDENCE)


def test_random_is_even_and_seeded(tag):
    senses = [[t.sense for t in tag("crane#n " * 500, method="random", seed=s)] for s in (0, 0, 1)]
    assert senses[0] == senses[1] != senses[2]
    assert list(Counter(senses[0]).values()) == pytest.approx([100] * 5, abs=35)


@pytest.mark.parametrize("window", [2, 3, 4, 7])
def test_senserelate_against_plain_loops(tag, wordnet, window):
    words = ["crane", "bank", "bass", "mole", "seal"]
    related = Relatedness(wordnet, "path")
    text = " ".join(f"{word}#n" for word in words) + "\nheron#n"
    tags = tag(text, method="senserelate", measure="path", window=window, backoff=False)
    for place, word in enumerate(words):
        near = words[max(place - window // 2, 0) : place] + words[place + 1 :][: (window - 1) // 2]
        scores = {
            key: sum(max(related(sense, s) for s in wordnet.synsets(other, "n")) for other in near)
            for key, sense in wordnet.senses(word, "n").items()
        }
        assert tags[place].sense == (max(scores, key=scores.get) if near else None)


def test_conceptual_density(tag):
    assert _branching(np.array([7.0, 13, 3, 1]), np.array([3, 3, 3, 1])) == pytest.approx(
        [2, 3, 1, 1]
    )
    assert tag("crane#n heron#n stork#n", method="density")[0].sense == "crane%1:05:00::"
    assert tag("crane#n hoist#n winch#n", method="density")[0].sense == "crane%1:06:00::"


def test_selectional_preferences_with_and_without_arcs(tag, wordnet, treebank, tmp_path):
    (path := tmp_path / "in.conllu").write_text(
        parsed("man", "eat", "bass") + parsed("man", "tune", "bass")
    )
    options = {"method": "selectional", "index": treebank}
    for tags in (
        si.wsd(path, wordnet=wordnet, **options),
        tag("eat#v bass#n\ntune#v bass#n", **options),
    ):
        food, instrument = (each for each in tags if each.lemma == "bass")
        assert (food.sense[:9], food.clues) == ("bass%1:13", ["eat"])
        assert instrument.sense == "bass%1:06:02::"


def test_pushing_gives_networkxs_pagerank():
    graph = nx.barabasi_albert_graph(60, 2, seed=0)
    matrix = nx.to_scipy_sparse_array(graph, nodelist=range(60))
    ranks = personalised(
        (matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)),
        (np.array([0, 2]), np.array([3, 40], np.int32), np.array([0.25, 0.75])),
        (np.array([0, 60]), np.arange(60, dtype=np.int32)),
        1e-9,
    )
    expected = nx.pagerank(graph, DAMPING, {3: 0.25, 40: 0.75}, tol=1e-10, max_iter=500)
    assert ranks == pytest.approx([expected[node] for node in range(60)], abs=1e-5)


def test_usages_are_answered_in_order(wordnet):
    usages = [
        si.Usage("bank", MONEY, "a", start=4, end=8),
        si.Usage("canoe", RIVER, "b", "NOUN"),
        si.Usage("bank", RIVER, "c", "n"),
        si.Usage("give up", "She gave up.", "d"),
        si.Usage("percent", "Up 5 %", "e", "n", 5, 6),
        si.Usage("bank", "No such word.", "f"),
        si.Usage("bank", "", "g"),
        si.Usage("", "A bank.", "h"),
    ]
    tags = list(si.wsd(usages, wordnet=wordnet))
    assert [t.id for t in tags] == list("abcdefgh")
    assert [t.sense for t in tags[:3]] == ["bank%1:14:00::", "canoe%1:06:00::", "bank%1:17:01::"]
    assert (tags[3].start, tags[3].end) == (4, 11)
    assert [t.sense for t in tags[4:]] == ["percent%1:24:00::", None, None, None]


@pytest.mark.parametrize("name", ["out.jsonl", "out.key", "out.csv"])
def test_all_words_xml_is_tagged_and_scored(run, wordnet, tmp_path, name):
    (source := tmp_path / "all.xml").write_text(XML)
    key = """d0.s0.t0 bank%1:17:01::
    d0.s0.t2 run%2:38:01::
    d0.s1.t0 hot_dog%1:13:01:: hot_dog%1:13:02::"""
    (tmp_path / "gold.key.txt").write_text(key)
    result = run("wsd", source, "-o", tmp_path / name)
    assert result.code == 0
    assert "2 of 4 usages" in result.err
    scores = json.loads(run("score", tmp_path / "gold.key.txt", tmp_path / name, "--json").out)
    assert (scores["precision"], scores["f1"]) == pytest.approx((1, 0.8))
    if name == "out.key":
        assert (tmp_path / name).read_text().startswith("d0.s0.t0 bank%1:17:01::\n")


def test_a_key_is_replaced_only_if_we_wrote_it(run, wordnet, tmp_path):
    (gold := tmp_path / "answers.key").write_text(line := "1 bank%1:14:00::")
    assert run("wsd", "-", "-o", gold, stdin=MONEY).code == 1
    assert gold.read_text() == line
    for _ in range(2):
        assert run("wsd", "-", "-o", tmp_path / "ours.key", stdin=MONEY).code == 0


PORTUGUESE = "O banco fica perto da praça e a manga está madura, mas não há ninguém para a comer."


@pytest.mark.parametrize(
    "text",
    [
        PORTUGUESE,
        "Die Bank ist an dem Fluss, und die Kinder spielen nicht mit der Katze. " * 200,
        "Die Bank ist alt.",
        "Le chat mange le pain.",
        "LE CHAT EST SUR LA TABLE",
        "No me gusta el pan.",
        "Он открыл счёт в новом банке через Internet.",
    ],
    ids=lambda text: text[:20],
)
def test_another_language_is_refused(run, wordnet, text):
    result = run("wsd", "-", stdin=text)
    assert (result.code, result.out) == (1, "")
    assert "not English" in result.err


@pytest.mark.parametrize(
    "text",
    [
        "bass",
        "Die hard.",
        "de facto standard",
        "chili con carne",
        "crème brûlée recipe",
        "ya gotta luv da bass",
        "kubectl nginx grpc protobuf server",
        "Vincent van der Berg plays bass",
        "El Niño floods Rio de Janeiro",
        "She sang 'non, je ne regrette rien' to the crowd in the hall.",
    ],
)
def test_short_or_odd_english_is_tagged(tag, text):
    assert tag(text)


def test_foreign_texts_among_english_ones_are_left_out_and_named(wordnet, caplog):
    texts = [si.Document(PORTUGUESE, "pt.txt"), si.Document(MONEY, "en.txt")]
    assert {tag.document for tag in si.wsd(texts, wordnet=wordnet)} == {"en.txt"}
    assert "not English: in pt.txt" in caplog.text
    usages = [
        si.Usage(id=1, lemma="manga", text=PORTUGUESE),
        si.Usage(id=2, lemma="bank", text=MONEY),
    ]
    foreign, english = si.wsd(usages, wordnet=wordnet)
    assert (foreign.sense, foreign.reason) == (None, tagging.NOT_ENGLISH)
    assert english.sense == "bank%1:14:00::"


@pytest.mark.parametrize(("foreign", "english"), [(1, 20), (20, 1)])
def test_only_the_english_lines_of_a_mixed_text_are_tagged(tag, foreign, english):
    tags = tag(f"{PORTUGUESE}\n" * foreign + f"{MONEY}\n" * english + PORTUGUESE)
    assert [each.lemma for each in tags] == [each.lemma for each in tag(MONEY)] * english


def test_forms_that_wordnet_does_not_list_are_found(tag):
    tags = tag("They gutted the house. We readied the boat.")
    assert [each.lemma for each in tags] == ["gut", "house", "ready", "boat"]


def test_standard_input_and_the_help(run, wordnet):
    first = json.loads(run("wsd", "-", stdin=MONEY).out.splitlines()[0])
    assert (first["id"], first["sense"], first["end"]) == ("stdin:4", "bank%1:14:00::", 8)
    said = "".join(run("wsd", "--help").out.split())
    assert all(name in said for name in (*METHODS, *MEASURES, f"{DEFAULT}(thedefault)"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--method ukb", "pagerank"),
        ("--measure lin", "--method senserelate"),
        ("-m senserelate --measure jcn", "jiang-conrath"),
        ("--window 1", "from 2 to"),
        ("-m selectional", "give --index"),
        ("--wordnet nowhere", "no WordNet database"),
    ],
)
def test_mistakes_are_one_message(run, options, message):
    result = run("wsd", "-", *options.split(), stdin=MONEY)
    assert (result.code, result.out) == (1, "")
    assert message in result.err


def test_an_index_with_no_parse_is_refused(tag, sample_index):
    with pytest.raises(si.InputError, match="parse='en_core_web_sm'"):
        tag(MONEY, method="selectional", index=sample_index)


def test_a_damaged_cache_is_built_again(toy, tmp_path, monkeypatch):
    monkeypatch.setattr(network_module, "_WORTH_CACHING", 0)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")

    def senses():
        return [tag.sense for tag in si.wsd(si.Document("Mice and sea dogs", "d"), wordnet=toy)]

    assert senses() == ["mouse%1:05:00::", "sea_dog%1:05:00::"]
    files = list((tmp_path / "cache").rglob("*.arrays"))
    sizes = [file.stat().st_size for file in files]
    for file in files:
        file.write_bytes(file.read_bytes()[:40])
    assert senses() == ["mouse%1:05:00::", "sea_dog%1:05:00::"]
    assert [file.stat().st_size for file in files] == sizes != []
