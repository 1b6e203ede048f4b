"""A file is replaced only if we can prove it ours, and nothing inside an input is an output."""

import os
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs
import pytest

import senseinduce as si
from senseinduce.evaluation import write_key
from senseinduce.io import outputs
from senseinduce.io.outputs import TABLES, Output

TEXT = "We caught a bass in the lake. See PR#12.\n"
COMMANDS = [
    *(
        f"tag senses corpus -o o.{end}"
        for end in ["csv", "jsonl.gz", "xlsx", "parquet", "key", "txt", "html"]
    ),
    "tag senses INDEX -o o.parquet",
    "show senses -o o.csv",
    "graph corpus -o o.csv",
    "graph corpus -o o.gexf",
    "viz senses bass -o o.svg",
    "search corpus bass --senses senses -o o.csv",
    "suggest senses bass --index corpus -o o.csv",
    "cluster usages.csv -m usage-graph -o o.csv",
    "wsd corpus -m random -o o.key",
]


@pytest.fixture(autouse=True)
def folder(sample_senses, save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sample_senses.save("senses")
    save("corpus/a.txt", TEXT)
    save("usages.csv", f"lemma,text\nbass,{TEXT}")


@pytest.fixture
def proofs(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return platformdirs.user_state_path("senseinduce") / "outputs"


def write(path, content=b"ours", **options):
    with Output(path, TABLES, **options).stream() as stream:
        stream.write(content)


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


@pytest.mark.parametrize("command", COMMANDS)
def test_an_output_is_replaced_until_it_is_changed(run, sample_index, request, command):
    if command.startswith("wsd"):
        request.getfixturevalue("wordnet")
    arguments = [sample_index.store.path if a == "INDEX" else a for a in command.split()]
    path = Path(arguments[-1])
    path.touch()
    assert [run(*arguments).code for _ in range(2)] == [0, 0]
    path.write_bytes(changed := path.read_bytes() + b"\n")
    refused = run(*arguments)
    assert refused.code == 1 and "--replace" in refused.err and path.read_bytes() == changed
    path.chmod(0o640)
    assert run(*arguments, "--replace").code == 0 and path.read_bytes() != changed
    assert run(*arguments).code == 0 and mode(path) == 0o640


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("o.csv", lambda s, path, **k: si.write_tags(s.tag(TEXT), path, **k)),
        ("o.txt", lambda s, path, **k: si.tag_corpus(s, "corpus", path, **k)),
        ("o.html", lambda s, path, **k: si.highlight(s, "corpus", path, **k)),
        ("o.graphml", lambda s, path, **k: si.visualise(s, path, **k)),
        ("o.csv", lambda s, path, **k: si.graph("corpus").save(path, **k)),
        ("o.key", lambda s, path, **k: write_key({"bass": {"1": {"fish": 1}}}, path, **k)),
    ],
)
def test_python_has_the_same_guard(sample_senses, save, name, call):
    path = save(name, theirs := "source,target,weight,lemma,occurrences\nbass#1,b,1,c,2\n")
    with pytest.raises(si.StoreError, match="replace=True"):
        call(sample_senses, path)
    assert path.read_text() == theirs
    call(sample_senses, path, replace=True)
    call(sample_senses, path)
    assert path.read_text() != theirs


def test_a_copy_of_an_output_is_the_users():
    write("o.csv")
    with pytest.raises(si.StoreError, match="would be lost"):
        write(Path("o.csv").copy("kept.csv"))


@pytest.mark.parametrize(
    "command",
    [
        "tag senses corpus -o corpus/a.txt",
        "tag senses corpus -o corpus/new/tags.csv",
        "tag senses . -o tags.html",
        "tag senses corpus -o alias/tags.csv",
        "tag senses alias -o corpus/tags.csv",
        "tag senses corpus -o into.txt",
        "tag senses corpus -o corpus/out.txt",
        "tag senses corpus -o linked.txt",
        "tag senses corpus -o shelf/tags.csv",
        "tag senses corpus/a.txt -o hard.txt",
        "tag senses corpus -o senses/tags.csv",
        "show senses -o senses/cache/table.csv",
        "viz senses -o senses/page.html",
        "graph corpus -o senses/graph.csv",
        "graph corpus -o corpus/a.txt",
        "search corpus bass --senses senses -o corpus/hits.csv",
        "suggest senses --index usages.csv -o usages.csv",
        "cluster usages.csv -o usages.csv",
        "cluster usages.csv --stop-words stop.csv -o stop.csv",
        "cluster usages.csv --save new -o new/tags.csv",
        "wsd corpus -o corpus/tags.csv",
    ],
)
def test_nothing_inside_an_input_or_a_store_is_an_output(run, save, tmp_path, command):
    Path("alias").symlink_to("corpus")
    Path("into.txt").symlink_to("corpus/a.txt")
    Path("hard.txt").hardlink_to("corpus/a.txt")
    Path("corpus/out.txt").symlink_to(save("linked.txt", TEXT))
    Path("corpus/more").symlink_to(save("shelf/b.txt", TEXT).parent)
    save("stop.csv", "the")

    def everything():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    before = everything()
    refused = run(*command.split(), "--replace")
    assert refused.code == 1 and ("is inside" in refused.err or "also an input" in refused.err)
    assert everything() == before


def test_a_name_that_only_looks_inside_is_allowed(run, save):
    save("senseinduce.json", '{"words": []}')
    for name in "corpus/../tags.csv", "corpus.csv", "corpus-tags/tags.csv":
        assert run("tag", "senses", "corpus", "-o", name).code == 0


def test_a_stream_of_tags_does_not_overwrite_what_it_reads(sample_senses):
    sure = (tag for tag in si.tag(sample_senses, "usages.csv") if tag.sense)
    with pytest.raises(si.StoreError, match="also an input"):
        si.write_tags(sure, "usages.csv", replace=True)


def test_a_change_during_the_work_is_kept(tmp_path):
    write(path := Path("out/o.csv"))
    with pytest.raises(si.StoreError, match="would be lost"), Output(path, TABLES).stream():
        path.write_text("corrected")
    assert path.read_text() == "corrected" and list(path.parent.iterdir()) == [path]


def test_a_link_and_a_mode_stay_and_the_draft_is_as_private(save):
    (link := Path("o.csv")).symlink_to(target := save("private/real.csv", "theirs"))
    target.chmod(0o600)
    with Output(link, TABLES, replace=True).draft() as draft:
        draft.write_text("ours")
        assert mode(draft) == 0o600
    assert link.is_symlink() and target.read_text() == "ours" and mode(target) == 0o600
    write(target)


def test_a_new_file_has_the_usual_mode(save):
    write("o.csv")
    assert mode("o.csv") == mode(save("usual", ""))


@pytest.mark.parametrize("command", ["tag senses corpus", "graph corpus", "viz senses bass"])
def test_devices_are_written_and_not_replaced(run, command):
    assert run(*command.split(), "-o", os.devnull).code == 0 and Path(os.devnull).is_char_device()
    printed = run(*command.split(), "-o", "/dev/stdout").out
    assert printed.startswith(('{"id"', "source\ttarget", "<!doctype"))


@pytest.mark.parametrize(("name", "start"), [("p.csv", b"lemma,"), ("p.xlsx", b"PK"), ("p", b"{")])
def test_a_named_pipe_is_written(run, name, start):
    os.mkfifo(pipe := Path(name))
    read = []
    reader = threading.Thread(target=lambda: read.append(pipe.read_bytes()), daemon=True)
    reader.start()
    assert run("show", "senses", "-o", pipe).code == 0
    reader.join(10)
    assert read[0].startswith(start) and pipe.is_fifo()


def test_with_no_record_the_output_is_still_made(proofs, save):
    save("state", "a file, where the folder would be")
    write("o.csv")
    with pytest.raises(si.StoreError, match="would be lost"):
        write("o.csv")
    write("o.csv", b"again", replace=True)
    assert Path("o.csv").read_text() == "again"


def test_the_record_stays_small_and_holds_no_text(proofs, monkeypatch):
    monkeypatch.setattr(outputs, "_REMEMBERED", 10)
    for number in range(30):
        write(f"secret{number}.csv")
    write("secret29.csv")
    assert 10 <= len(kept := list(proofs.iterdir())) <= 11
    assert not any(proof.stat().st_size or "secret" in proof.name for proof in kept)


def test_writers_at_once_all_keep_their_proof():
    names = [f"o{number % 8}.csv" for number in range(64)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, names, (b"%d" % number for number in range(64))))
    for name in names[:8]:
        write(name)
    assert {Path(name).read_text() for name in names} == {"ours"}
