"""Who is let in, and that no work is lost."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from urllib.parse import urlsplit

import psutil
import pytest

import senseinduce as si
from senseinduce.server import editing


def test_it_listens_on_loopback_only(bench):
    ours = [c for c in psutil.Process().net_connections() if c.laddr.port == bench.address.port]
    assert [connection.laddr.ip for connection in ours] == ["127.0.0.1"]


def test_every_route_needs_the_token_and_our_own_host_and_origin(bench):
    ticket = bench("entry_file", format="csv")
    for path, body in [
        ("", None),
        ("main.js", None),
        ("calls/corpus", "{}"),
        (f"downloads/{ticket}", None),
    ]:
        assert bench.status(f"/{path}", body) == 403
        assert bench.status(f"/another-token/{path}", body) == 403
        for host in "other.example", f"localhost.other.example:{bench.address.port}":
            assert bench.status(path, body, Host=host) == 403
        for origin in "http://other.example", "null", "http://127.0.0.1":
            assert bench.status(path, body, Origin=origin) == 403
        assert bench.status(path, body, Origin=f"http://{bench.address.netloc}") == 200
    with bench.request("", Host=f"localhost:{bench.address.port}") as page:
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]


def test_the_browser_is_started_on_a_link_that_works_once(
    sample_index, tmp_path, monkeypatch, client_of
):
    monkeypatch.setattr("webbrowser.open", (opened := SimpleQueue()).put)
    with si.serve(sample_index, tmp_path / "senses", wait=False) as server:
        entrance = client_of(opened.get(timeout=30), None)
        with entrance.request("") as response:
            assert response.headers["Location"] == urlsplit(server.url).path
        assert entrance.status("") == 403


def test_the_browser_names_no_path(bench, sample_path):
    for path in "../app.py", "%2e%2e/app.py", "downloads/..%2fsenses", f"downloads/{sample_path}":
        assert bench.status(path) == 404
    with pytest.raises(bench.Refused, match="format"):
        bench("entry_file", format="csv/../x.csv")
    with pytest.raises(bench.Refused, match="not in the corpus"):
        bench("look_up", typed=str(sample_path)[-150:])


def test_bad_calls_get_a_message_and_change_nothing(bench):
    before = bench("word", name="bass")
    assert [bench.status("calls/word", body) for body in ("", "[1]", '{"a": "\\ud800"}')] == [
        400
    ] * 3
    assert bench.status("calls/nothing", "{}") == 404
    assert bench.status("calls/tag", "", **{"Content-Length": "2000000"}) == 413
    for call, given, message in [
        ("lines", {"selection": {}, "page": 0}, "page"),
        ("lines", {"selection": {"sense": "bass#9"}}, "names no one sense"),
        ("lines", {"selection": {"where": ["colour=red"]}}, "No document has a field"),
        ("passage", {"row": -1}, "no line"),
        ("move", {"rows": [75], "id": "bass#1"}, "no line"),
        ("regroup", {"action": "drop", "ids": ["bass#1", "bass#2"]}, "at least one"),
        ("regroup", {"action": "drop", "ids": ["crane#1"]}, "not in this inventory"),
        ("write", {"id": "bass#1", "field": "label", "text": " ", "was": ""}, "cannot be a name"),
        ("picture", {"view": "by colour"}, "colour"),
    ]:
        with pytest.raises(bench.Refused, match=message):
            bench(call, name="bass", **given)
    assert bench("word", name="bass") == before


def test_tabs_that_edit_at_once_lose_nothing(bench):
    edits = [
        (f"{name}#{n}", f)
        for name in ("bass", "crane")
        for n in (1, 2)
        for f in ("definition", "note")
    ]

    def write(edit):
        id, field = edit
        bench("write", name=id[:-2], id=id, field=field, text=f"{field} of {id}", was="")

    with ThreadPoolExecutor(len(edits)) as tabs:
        list(tabs.map(write, edits))
    senses = {s.id: s for name in ("bass", "crane") for s in bench.stored(name).senses}
    assert all(getattr(senses[id], field) == f"{field} of {id}" for id, field in edits)
    assert len(si.Inventory.open(bench.folder).provenance["edits"]) == len(edits)


def test_a_command_that_saves_in_the_middle_of_an_edit_keeps_its_own(bench, monkeypatch):
    def overtaken(*arguments):
        monkeypatch.undo()
        si.edit(bench.folder, "rename", "bass#2", "theirs").save(bench.folder)
        return si.edit(*arguments)

    monkeypatch.setattr(editing, "edit", overtaken)
    bench("write", name="bass", id="bass#1", field="label", text="ours", was="")
    assert [sense.label for sense in bench.stored("bass").senses] == ["ours", "theirs"]


def test_a_stale_tab_neither_writes_over_nor_undoes_what_it_has_not_seen(bench, run):
    stale = bench("write", name="bass", id="bass#2", field="note", text="first", was="")
    assert run("edit", bench.folder, "define", "bass#1", "theirs").code == 0
    mine = {"name": "bass", "id": "bass#1", "field": "definition", "text": "mine"}
    with pytest.raises(bench.Refused, match="theirs"):
        bench("write", **mine, was="")
    with pytest.raises(bench.Refused, match="changed elsewhere"):
        bench("undo", name="bass", version=stale["version"])
    assert (
        bench("word", name="bass", version=stale["version"])["senses"][0]["definition"] == "theirs"
    )
    assert bench("write", **mine, was="theirs")["senses"][0]["definition"] == "mine"


def test_a_killed_command_has_saved_what_it_showed(
    sample_index, sample_senses, tmp_path, client_of
):
    sample_senses.save(folder := tmp_path / "senses")
    command = ["serve", sample_index.store.path, "--senses", folder, "--no-browser"]
    with subprocess.Popen(
        [sys.executable, "-m", "senseinduce", *command], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            bench = client_of(server.stdout.readline().strip(), folder)
            bench("write", name="mole", id="mole#1", field="definition", text="kept", was="")
        finally:
            server.kill()
    assert bench.stored("mole").senses[0].definition == "kept"


def test_hanging_up_cancels_and_other_calls_do_not_wait(bench, stalled):
    with bench.request("calls/look_up", json.dumps({"typed": "mole"})) as response:
        next(event for event in map(json.loads, response) if event["step"] == "Reading")
        assert bench("lines", name="bass", selection={})["lines"]
    assert stalled.wait(30)
    assert "mole" not in si.Inventory.open(bench.folder).targets


def test_what_could_not_work_is_refused_at_the_start(sample_index, sample_senses, tmp_path, run):
    index = sample_index.store.path
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen" in run("serve", index, "--port", taken.getsockname()[1]).err
    assert "holds an index" in run("serve", index, "--senses", index).err
    sample_senses.save(tmp_path / "senses")
    (text := tmp_path / "text.txt").write_text("Der Bass ist tief.")
    assert "--lang" in run("serve", text, "--lang", "de", "--senses", tmp_path / "senses").err


def test_the_senses_lie_beside_the_source(tmp_path):
    (text := tmp_path / "notes.txt").write_text("A bass swam by.")
    with si.serve(text, browser=False, wait=False) as server:
        assert server.senses == tmp_path / "notes.txt.senses"
    assert not server.senses.exists()  # until there is a word to save
