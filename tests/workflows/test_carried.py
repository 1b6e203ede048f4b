import json

import polars as pl
import pytest

import senseinduce as si

ROWS = [
    {
        "id": "a",
        "text": "We caught a bass.",
        "date": "8 May 1945",
        'size "kb"': "1,5",
        "box": "007",
    },
    {"id": "b", "text": "She plays bass.", "date": "n/a", 'size "kb"': "2", "box": "12", "n": 3},
]
FIELDS = ["year", "date", 'size "kb"', "box", "N"]
CELLS = [(1945, "1945-05-08", 1.5, "007", None), (None, None, 2.0, "12", 3)]


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("carried")
    for name, more in ("text", {}), ("usages", {"lemma": "bass"}):
        (folder / f"{name}.jsonl").write_text("\n".join(json.dumps(row | more) for row in ROWS))
    si.Index.build(folder / "text.jsonl", folder / "index")
    return folder


@pytest.mark.parametrize("source", ["index", "text.jsonl", "usages.jsonl"])
@pytest.mark.parametrize(
    ("name", "read"), [("a.jsonl", pl.read_ndjson), ("a.parquet", pl.read_parquet)]
)
def test_tags_carry_typed_fields(sample_senses, sources, tmp_path, source, name, read):
    si.tag_corpus(sample_senses, sources / source, tmp_path / name, fields=FIELDS)
    assert read(tmp_path / name)[[f"document_{field}" for field in FIELDS]].rows() == CELLS


def test_the_command_takes_all_and_names_a_slip(sample_senses, sources, tmp_path, run):
    sample_senses.save(senses := tmp_path / "senses")
    index = sources / "index"
    first = json.loads(run("tag", senses, index, "--fields", "all").out.splitlines()[0])
    assert (first["document_file"], first["document_n"]) == ("text.jsonl", None)
    assert "a field 'yaer'" in run("tag", senses, index, "--fields", "date,yaer").err
    assert "no place" in run("tag", senses, index, "--fields", "n", "-o", tmp_path / "a.key").err
