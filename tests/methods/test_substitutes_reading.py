"""Reading usages: prompts, arithmetic, the cache, and models that cannot be used."""

import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest

import senseinduce as si
from senseinduce.corpus.concordance import Example
from senseinduce.corpus.contexts import contexts_of
from senseinduce.corpus.language import Language
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.evaluation.pseudowords import merge_words
from senseinduce.models.encoders.substitutes import SubstituteEncoder
from senseinduce.models.language_model.hub import model_folder
from senseinduce.models.language_model.reader import LanguageModel, lines
from senseinduce.models.language_model.readings import CANDIDATES, ReadingCache, reading_type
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


def test_a_reading_agrees_with_the_model_run_plainly(reader, small_model):
    import torch
    import transformers

    network = transformers.AutoModelForMaskedLM.from_pretrained(model_folder(small_model)).eval()
    tokenizer, readings = reader.model.tokenizer, reader.read_lines(LINES, ENGLISH)
    for usage, reading in zip(LINES, readings, strict=True):
        text = f"{usage.text[: usage.end]} or [MASK]{usage.text[usage.end :]}"
        inputs = tokenizer(text, return_tensors="pt", return_token_type_ids=False)
        mask = inputs.input_ids[0].tolist().index(tokenizer.mask_token_id)
        with torch.inference_mode():
            output = network(**inputs, output_hidden_states=True)
            logits = output.logits[0, mask] - network.get_output_embeddings().bias
        assert len(set(logits.topk(20).indices.tolist()) & set(reading["pieces"][0, :20])) >= 16
        word = slice(inputs.char_to_token(usage.start), mask - 1)
        state = unit(output.hidden_states[-2][0, word].mean(0).numpy())
        assert state @ reading["states"][0] > 0.9


def test_a_reading_does_not_depend_on_its_batch(reader):
    prompts = reader.model.prompts(LINES, " or {}")
    together, [alone] = reader.model.read(prompts)[1], reader.model.read(prompts[1:2])
    assert np.all((together["states"] * alone["states"]).sum(axis=1, dtype=float) > 0.99)


def test_a_prompt_keeps_the_whole_word_and_the_text_beside_it(reader):
    long = line("far " * 900 + "[MASK] two |hippopotamuses| slept" + " far" * 900)
    [prompt] = reader.model.prompts([long], " or {}")
    decode = reader.model.tokenizer.decode
    assert len(prompt.pieces) < 60 and len(prompt.pieces[prompt.word]) > 1
    assert decode(prompt.pieces[prompt.word.start - 1 : prompt.mask + 2]) == (
        "two hippopotamuses or [MASK] slept"
    )
    assert prompt.pieces.count(reader.model.tokenizer.mask_token_id) == 1


def test_pieces_are_spelled_as_lemmas(reader):
    pieces = reader.model.tokenizer.convert_tokens_to_ids(["rivers", "##ing", ",", "[SEP]"])
    assert reader.lemmas(np.array(pieces), ENGLISH) == ["river", "_", "_", "_"]


def test_the_model_is_asked_once(reader, monkeypatch):
    first = reader.read_lines(LINES, ENGLISH)
    monkeypatch.setattr(reader.model, "read", None)
    assert reader.read_lines(LINES[::-1], ENGLISH).tobytes() == first[::-1].tobytes()
    assert b"river" not in reader.cache.path.read_bytes()


def test_a_damaged_cache_costs_only_a_note(reader, caplog):
    reader.cache.path.write_text("not a database " * 20)
    assert len(reader.read_lines(LINES, ENGLISH)) == len(LINES)
    assert caplog.text.count("are not cached") == 1


def test_bytes_multiply_like_floats_beside_a_huge_token():
    torch = pytest.importorskip("torch", reason="needs the neural extra")
    from senseinduce.models.language_model.network import Int8Linear, has_int8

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


def test_substitutes_are_pooled_by_lemma_without_the_word_itself(sample_index, monkeypatch):
    readings = np.zeros(1, reading_type(2))
    readings["pieces"] = np.arange(CANDIDATES)
    lemmas = ["shore", "bank", "shore", "shore", "edge", *"_" * (CANDIDATES - 5)]
    model = SimpleNamespace(name="", precision="", fingerprint="", read=lambda contexts: readings)
    model.lemmas = lambda pieces, language: [lemmas[piece] for piece in pieces]
    monkeypatch.setattr(LanguageModel, "of", lambda name, precision: model)
    target = resolve(sample_index, "bank")
    contexts = contexts_of(sample_index, find(sample_index, target)[0][:1])
    found = SubstituteEncoder.fit(contexts, target, None).paraphrases(contexts)
    shares = dict(zip(found.lemmas, found.weights[0] ** 2, strict=True))
    assert shares == pytest.approx({"shore": 0.75, "edge": 0.25})


def test_a_pseudo_word_hides_its_real_words(sample_index):
    index = merge_words(sample_index, [["bass", "crane"]]).index
    for usage in lines(contexts_of(index, find(index, resolve(index, "basscrane"))[0])):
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


@pytest.mark.parametrize("spoil", [None, as_another_kind, as_code, as_pickle, shutil.rmtree])
def test_an_unusable_folder_is_one_message(small_model, spoil, tmp_path):
    ignore = shutil.ignore_patterns("*.safetensors")
    folder = shutil.copytree(model_folder(small_model), tmp_path / "model", ignore=ignore)
    (folder / "model.safetensors").write_text("cut short")
    if spoil:
        spoil(folder)
    with pytest.raises(si.SettingError, match="Give the setting 'model' a folder") as refused:
        LanguageModel(str(folder), "auto")
    assert str(folder) in str(refused.value) and "\n" not in str(refused.value)
    assert not (folder / "ran").exists()


def test_a_folder_is_remembered_from_any_directory(small_model, monkeypatch):
    folder = model_folder(small_model)
    monkeypatch.chdir(folder.parent)
    assert LanguageModel(folder.name, "float32").name == str(folder.resolve())
