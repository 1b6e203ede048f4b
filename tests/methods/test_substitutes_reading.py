"""Reading usages: prompts, arithmetic, the cache, and models that cannot be used."""

import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file

import senseinduce as si
from senseinduce.corpus.concordance import Example
from senseinduce.corpus.contexts import contexts_of
from senseinduce.corpus.language import Language
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.evaluation.pseudowords import merge_words
from senseinduce.models.encoders.substitutes import SubstituteEncoder
from senseinduce.models.language_model.hub import model_folder
from senseinduce.models.language_model.prompts import sentences
from senseinduce.models.language_model.reader import MASK, WORD, LanguageModel
from senseinduce.models.language_model.readings import ReadingCache
from senseinduce.vectors.algebra import unit

ENGLISH = Language()


def line(marked):
    """A usage whose word stands between bars."""
    left, word, right = marked.split("|")
    return Example(left + word + right, len(left), len(left + word), "", 0)


LINES = [
    line("He sat on the |bank| of the river and fished all day long."),
    line("The |bank| lent money."),
    line("Two |hippopotamuses| slept in the mud."),
]


@pytest.fixture
def reader(small_model, tmp_path, monkeypatch):
    reader = LanguageModel.of(small_model, "auto")
    monkeypatch.setattr(reader, "cache", ReadingCache(tmp_path / "readings.sqlite"))
    return reader


def asked(reader, usages=LINES):
    return reader.prompts(usages, ENGLISH, reader.reach)


@pytest.mark.parametrize("library", ["ctranslate2", "torch"])
def test_a_reading_agrees_with_the_model_run_plainly(reader, small_model, library, monkeypatch):
    torch = pytest.importorskip("torch", reason="needs the neural extra")
    import transformers

    from senseinduce.models.language_model.torch_network import TorchNetwork

    folder = model_folder(small_model)
    if library == "torch":
        monkeypatch.setattr(reader, "network", TorchNetwork(folder, "auto"))
    plain = transformers.AutoModelForMaskedLM.from_pretrained(folder).eval()
    network = reader.network
    for prompt, reading in zip(asked(reader), reader.read(asked(reader)), strict=True):
        with torch.inference_mode():
            output = plain(torch.tensor([prompt.pieces]), output_hidden_states=True)
            logits = (output.logits[0, prompt.mask] - plain.get_output_embeddings().bias).numpy()
        ours = network.embeddings @ network.queries(reading[[MASK]])[0]
        assert np.corrcoef(ours, logits[network.words])[0, 1] > 0.97
        state = output.hidden_states[-1][0, prompt.start : prompt.stop].mean(0).numpy()
        assert unit(state) @ unit(reading[WORD]) > 0.97


def test_a_reading_does_not_depend_on_its_batch(reader):
    pieces, network = [prompt.pieces for prompt in asked(reader)], reader.network
    [alone] = network.states(pieces[1:2], network.layer)
    assert np.array_equal(network.states(pieces, network.layer)[1, : len(alone)], alone)


def test_a_prompt_keeps_the_whole_word_and_the_text_beside_it(reader):
    [prompt] = asked(
        reader, [line("far " * 900 + "[MASK] two |hippopotamuses| slept" + " far" * 900)]
    )
    assert len(prompt.pieces) < 30 and prompt.stop - prompt.start > 1
    shown = reader.tokenizer.decode(prompt.pieces[prompt.start - 1 : prompt.resume + 1], False)
    assert shown == "two hippopotamuses ( or [MASK] ) slept"
    assert prompt.pieces.count(reader.tokenizer.token_to_id("[MASK]")) == 1


def test_a_short_side_lends_its_room_to_the_other(reader):
    [prompt] = asked(reader, [line("The |bank|" + " far" * 900)])
    assert len(prompt.pieces) - 1 - prompt.resume == 2 * reader.reach - 1


def test_a_word_is_read_in_its_own_sentence_unless_that_is_short():
    text = "He caught a bass in the lake. She plays bass in a band. What a bass! It is loud."
    index = si.Index.build([si.Document(text, "")])
    read = sentences(contexts_of(index, find(index, resolve(index, "bass"))[0]))
    assert [usage.text for usage in read[:2]] == [text[:29], text[30:55]]
    assert "band" in read[2].text and "loud" in read[2].text


def test_pieces_are_spelled_as_lemmas(reader):
    pieces = list(map(reader.tokenizer.token_to_id, ["rivers", "##ing", ",", "[SEP]"]))
    assert reader.lemmas(np.array(pieces), ENGLISH) == ["river", "_", "_", "_"]


def test_the_model_is_asked_once(reader, monkeypatch):
    first = reader.read(asked(reader))
    monkeypatch.setattr(reader.network, "states", None)
    assert np.array_equal(reader.read(asked(reader)[::-1]), first[::-1])
    assert b"river" not in reader.cache.path.read_bytes()


def test_a_damaged_cache_costs_only_a_note(reader, caplog):
    reader.cache.path.write_text("not a database " * 20)
    assert len(reader.read(asked(reader))) == len(LINES)
    assert caplog.text.count("are not cached") == 1


def test_bytes_multiply_like_floats_beside_a_huge_token():
    torch = pytest.importorskip("torch", reason="needs the neural extra")
    from senseinduce.models.language_model.torch_network import Int8Linear, has_int8

    if not has_int8():
        pytest.skip("needs an x86 processor")
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(96, 40), torch.randn(2, 5, 96)
    inputs[0, 0] *= 1000
    inputs[1, 1] = 0
    with torch.inference_mode():
        exact = layer(inputs)
        errors = (Int8Linear(layer)(inputs) - exact).norm(dim=-1) / exact.norm(dim=-1)
    assert errors.max() < 0.02


def test_substitutes_are_pooled_by_lemma_without_the_word_itself(sample_index, small_model):
    target = resolve(sample_index, "crane")
    contexts = contexts_of(sample_index, find(sample_index, target)[0][:8])
    encoder = SubstituteEncoder.fit(contexts, target, None, model=small_model)
    found = encoder.paraphrases(contexts)
    assert found.weights.shape == (8, len(found.lemmas)) and "bird" in found.lemmas
    assert not {"crane", "cranes", "birds"} & set(found.lemmas)
    assert (found.weights**2).sum(axis=1) == pytest.approx(1)


def test_a_pseudo_word_hides_its_real_words(sample_index):
    index = merge_words(sample_index, [["bass", "crane"]]).index
    for usage in sentences(contexts_of(index, find(index, resolve(index, "basscrane"))[0])):
        assert usage.text[usage.start : usage.end] == "basscrane"
        assert not {"bass", "crane", "cranes"} & set(usage.text.lower().split())


def as_another_kind(folder):
    (folder / "config.json").write_text(json.dumps({"model_type": "gpt2"}))


def as_code(folder):
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")


def as_pickle(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")


@pytest.mark.parametrize("spoil", [as_another_kind, as_code, as_pickle, shutil.rmtree])
def test_an_unusable_folder_is_one_message(small_model, spoil, tmp_path):
    ignore = shutil.ignore_patterns("*.safetensors")
    folder = shutil.copytree(model_folder(small_model), tmp_path / "model", ignore=ignore)
    save_file({"weights": np.zeros(1)}, folder / "model.safetensors")
    spoil(folder)
    with pytest.raises(si.SettingError, match="Give the setting 'model' a folder") as refused:
        LanguageModel(str(folder), "auto")
    assert str(folder) in str(refused.value) and "\n" not in str(refused.value)
    assert not (folder / "ran").exists()


def test_a_folder_is_remembered_from_any_directory(small_model, monkeypatch):
    folder = model_folder(small_model)
    monkeypatch.chdir(folder.parent)
    assert LanguageModel(folder.name, "float32").name == str(folder.resolve())
