import senseinduce as si
from senseinduce.analysis.change import screening
from senseinduce.analysis.change.distances import Viewpoint
from senseinduce.analysis.change.groups import divide
from senseinduce.analysis.change.sampling import Comparison
from senseinduce.analysis.change.texts import open_texts
from senseinduce.methods.substitutes import Substitutes
from senseinduce.vectors.space import Space


def test_the_model_scores_a_change_of_sense_above_none(default_model, sample_senses):
    rows = [
        {"lemma": "crane", "text": line.text, "era": era, "lot": number % 2}
        for era, sense in enumerate(sample_senses["crane"].senses[:2])
        for number, line in enumerate(sense.examples[:8])
    ]
    asked = {"method": "substitutes", "senses": 2}
    [changed], [same] = (si.change(rows, by=field, **asked) for field in ("era", "lot"))
    assert changed.changed and not same.changed and changed.score > same.score + 0.05


def test_a_skim_keeps_the_word_that_changed(default_model, sample_senses, monkeypatch):
    monkeypatch.setattr(screening, "_ORDINARY_WORDS", 0)
    first, second = ([x.text for x in s.examples[:8]] for s in sample_senses["crane"].senses[:2])
    rows = [
        {"lemma": "crane", "text": text, "era": era}
        for era, texts in enumerate([first, second])
        for text in texts
    ]
    same = sample_senses["bass"].senses[0].examples[:8]
    rows += [
        {"lemma": "bass", "text": f"{line.text} {era}", "era": era}
        for era in (0, 1)
        for line in same
    ]
    [text] = open_texts([rows], "en", {})
    field = text.index.field("era")
    comparison = Comparison.within(text, field, divide(field, None), seed=0)
    viewpoint = Viewpoint(lambda: Space.of(text.index), Substitutes())
    found = screening.screen(comparison, list(text.table.usages)[::-1], viewpoint, keep=1)
    assert [target.lemma for target in found.kept] == ["crane"] and found.compared == 2
