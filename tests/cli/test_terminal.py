"""A terminal shows users' text, whatever it holds and whatever the terminal's encoding."""

import io
import json
import re
import sys
from pathlib import Path

import pytest

import senseinduce as si
from senseinduce.cli import main

CODES = "λ\x1b]0;x\x07\x1b[2J\x9b2J\u202e"
STYLE = re.compile(r"\x1b\[[\d;]*m")
COMMANDS = [
    ["info", "index"],
    ["info", "index", "--json"],
    ["show", "senses"],
    ["show", "senses", "--json"],
    ["show", "senses", "-o", f"{CODES}.csv"],
    ["show", "senses", CODES],
    ["show", CODES],
    ["tag", "senses", "corpus"],
    ["tag", "senses", "index"],
    ["induce", "index", "bass", "-m", "usage-graph", "--where", "absent=1"],
    ["induce", "index", "bass", "-m", "usage-graph", "--where", "Genre=absent"],
    ["search", "index", "bass", "--senses", "senses"],
    ["search", "index", "bass", "--senses", "senses", "--expand"],
    ["suggest", "senses", "--index", "index"],
    ["discover", "senses", "--contrast", "genre", f"news{CODES}", f"fiction{CODES}"],
    ["change", "index", "bass", "--by", "genre"],
    ["edit", "senses", "rename", "bass#1", CODES, "-o", f"edited{CODES}"],
    ["viz", "senses", "--by", "absent", "-o", "x.svg"],
    ["graph", "index", "bass", "-o", "/dev/stdout"],
    ["graph", "index", "bass", "-o", f"graph{CODES}.csv"],
    ["cluster", f"corpus/{CODES}.jsonl"],
    ["score", f"corpus/{CODES}.jsonl", f"corpus/{CODES}.jsonl"],
]


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture(scope="module")
def folder(sample_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("codes")
    (corpus := folder / "corpus").mkdir()
    (corpus / f"{CODES}.unknown").touch()
    with (corpus / f"{CODES}.jsonl").open("w") as file:
        for row in map(json.loads, sample_path.read_text("utf-8").splitlines()):
            if "bass" in row["text"]:
                text = row["text"].replace("bass ", f"bass {CODES} ")
                odd = {"id": row["id"] + CODES, "Genre": row["genre"] + CODES, CODES: CODES}
                print(json.dumps({"text": text, **odd}), file=file)
    lang = si.Language.of("en", lemmas={"lake": f"lake{CODES}"})
    index = si.Index.build(corpus, folder / "index", lang=lang)
    si.induce(index, "bass", method="usage-graph").save(folder / "senses")
    return folder


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_nothing_is_obeyed_and_nothing_fails(folder, monkeypatch, capsys, command, encoding):
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "stdout", terminal := Terminal(io.BytesIO(), encoding))
    with pytest.raises(SystemExit):
        main([part.replace("edited", encoding) for part in command])
    terminal.flush()
    shown = STYLE.sub("", terminal.buffer.getvalue().decode(encoding)) + capsys.readouterr().err
    assert not re.search("[\x07\x1b\x9b\u202e]", shown)
    assert "λ" in shown or "\\u03bb" in shown or command[-2] == "-o"


def test_piped_data_is_exact_in_any_encoding(folder, monkeypatch):
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    with pytest.raises(SystemExit):
        main(["tag", str(folder / "senses"), str(folder / "index")])
    assert json.loads(pipe.buffer.getvalue().splitlines()[0])["document"].endswith(CODES)


def test_python_gets_escaped_errors_and_notes(folder, caplog):
    with pytest.raises(si.InputError, match=r"\\x1b\[2J"):
        si.Index.build(Path(CODES))
    si.Index.build(folder / "corpus")
    assert "\\x1b[2J" in caplog.text


@pytest.mark.parametrize("by", ["genre", "GENRE", "Genre"])
def test_a_field_is_found_in_any_case(folder, tmp_path, by):
    word = si.Inventory.open(folder / "senses")["bass"]
    assert any(text.get_text().startswith("news") for text in si.draw(word, by=by).axes[0].texts)
