import numpy as np
import pytest

import senseinduce as si
from senseinduce.corpus.contexts import contexts_of
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.methods.shared.describe import Induced
from senseinduce.methods.shared.paraphrasing import named
from senseinduce.models.encoders.base import Paraphrases

OFFERED = ["keluar", "der", "ufer", "flussdingens"]  # foreign, a stop word, known, in the corpus


@pytest.mark.parametrize(
    ("lang", "text", "word", "label"),
    [
        ("de", "Die Bank am Flussdingens.", "Bank", "ufer, flussdingens"),
        ("zh", "我去银行。", "银行", ""),
    ],
)
def test_a_multilingual_models_foreign_words_name_no_sense(lang, text, word, label):
    index = si.Index.build([si.Document(text, "1")], lang=lang)
    contexts = contexts_of(index, find(index, resolve(index, word))[0])
    offered = Paraphrases(np.array([[4.0, 3, 2, 1]]), OFFERED, np.array([False]), True)
    found = named(Induced(None, None, np.array([0])), np.array([0]), offered, contexts, word)
    assert found.labels == {0: label}
