import senseinduce as si


def test_the_model_scores_a_change_of_sense_above_none(default_model, sample_senses):
    rows = [
        {"lemma": "crane", "text": line.text, "era": era, "lot": number % 2}
        for era, sense in enumerate(sample_senses["crane"].senses[:2])
        for number, line in enumerate(sense.examples[:8])
    ]
    asked = {"method": "substitutes", "senses": 2}
    [changed], [same] = (si.change(rows, by=field, **asked) for field in ("era", "lot"))
    assert changed.changed and not same.changed and changed.score > same.score + 0.05
