"""Getting a model, from a stand-in for the hub on the loopback interface."""

import hashlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
import safetensors.numpy
from huggingface_hub import constants, hf_api

import senseinduce as si
from senseinduce.models.language_model import hub, reader

NAME, COMMIT = "someone/tiny", "a" * 40
NEEDED = {
    "config.json": b"{}",
    "tokenizer.json": b"{ }",
    "model.safetensors": safetensors.numpy.save({"weight": np.ones(500_000, np.float32)}),
}
FILES = NEEDED | {"pytorch_model.bin": b"pickle", "vocab.txt": b"a", "onnx/config.json": b"[]"}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.asked.append(self.path)
        is_weights = self.command == "GET" and self.path.endswith(".safetensors")
        if server.fault == "hangs":
            server.ended.wait()
            return
        if server.fault == "refuses":
            self.send_error(403)
            return
        if self.path.startswith("/api/"):
            siblings = [{"rfilename": name, "size": len(data)} for name, data in FILES.items()]
            body = json.dumps({"id": NAME, "sha": COMMIT, "siblings": siblings}).encode()
        else:
            body = FILES[self.path.rpartition("/")[2]]
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        if is_weights and server.fault == "stalls":
            server.ended.wait()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.fault, server.ended = [], None, threading.Event()
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(hf_api.api, "endpoint", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(reader, "ENGLISH_MODEL", NAME)
        monkeypatch.delenv("SENSEINDUCE_METHOD")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.ended.set()
        server.shutdown()


def test_a_model_is_downloaded_once_with_its_size_and_progress(server):
    notes, steps = [], []
    with si.listening(notes.append, lambda *step: steps.append(step)):
        folder = hub.model_folder(NAME)
        server.asked.clear()
        assert hub.model_folder(NAME) == folder
    assert not server.asked
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == NEEDED
    assert len(notes) == 1 and f"{NAME} (2 MB)" in notes[0]
    total = sum(map(len, NEEDED.values()))
    assert len(steps) > 10 and steps[-1][1:] == (total, total)


def test_an_interrupted_download_is_finished(server):
    weights = hub.model_folder(NAME) / "model.safetensors"
    weights.resolve().unlink()
    weights.unlink()
    hub.model_folder(NAME)
    assert weights.read_bytes() == NEEDED["model.safetensors"]


def test_a_download_that_stalls_is_given_up(server, monkeypatch):
    server.fault = "stalls"
    monkeypatch.setattr(hub, "_STALL_SECONDS", 0.5)
    with pytest.raises(si.ModelError, match="was silent"):
        hub.model_folder(NAME)


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json"])
def test_a_file_that_is_cut_short_is_named(server, file):
    (hub.model_folder(NAME) / file).write_bytes(NEEDED[file][:-1])
    with pytest.raises(si.ModelError, match=rf"damaged.*{file}\. Delete .*models--someone--tiny "):
        hub.model_folder(NAME)


def test_damage_inside_the_weights_is_found(server):
    folder = hub.model_folder(NAME)
    hub.check_weights(NAME, folder)
    (folder / "model.safetensors").write_bytes(NEEDED["model.safetensors"][:-4] + bytes(4))
    with pytest.raises(si.ModelError, match="damaged"):
        hub.check_weights(NAME, folder)


def test_a_full_cache_is_named_before_any_download(server, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1_000_000))
    with pytest.raises(si.ModelError, match=r"only 1 MB are free.*takes 2 MB.*HF_HOME"):
        hub.model_folder(NAME)
    assert len(server.asked) == 1


@pytest.mark.parametrize("fault", ["hangs", "refuses", "offline"])
def test_without_a_model_the_default_counts_and_an_explicit_choice_fails(
    server, monkeypatch, run, sample_path, fault
):
    server.fault = fault
    monkeypatch.setattr(hub, "_ANSWER_SECONDS", 0.3)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", fault == "offline")
    default = run("induce", sample_path, "bass")
    assert default.code == 0 and "Cannot get the model" in default.err
    assert "Going on with counts" in default.err and "Found by usage-graph." in default.out
    for choice in ["--method", "substitutes"], ["--model", NAME], ["--distill"]:
        explicit = run("induce", sample_path, "bass", *choice)
        assert explicit.code and "Cannot get the model" in explicit.err and not explicit.out


def test_cluster_and_benchmark_go_on_with_counts_too(server, sample_index):
    server.fault = "refuses"
    found = si.cluster([si.Usage("bass", "We caught a bass.")]).senses
    assert found.found_by() == "usage-graph"
    rows = si.benchmark(sample_index, pseudo_words=[["bass", "mole"]])
    assert [row.name for row in rows[:2]] == ["usage-graph", "one-cluster"]


def test_what_stays_on_counts_never_asks_for_a_model(server, sample_index, sample_senses, tmp_path):
    inventories = [
        si.induce(sample_index, "bass", method="usage-graph"),
        si.induce(sample_index, "bass", settings={"neighbours": 5}),
        si.induce(sample_index, "bass", settings={"sample": 20_000}),
        si.induce(sample_index, "bass", settings={"encoder": "second-order"}),
        si.induce(sample_index, "bass", keep=sample_senses),
        si.induce_all(sample_index, tmp_path / "all", limit=2),
    ]
    assert si.discover(sample_index, limit=20)
    assert {each.found_by() for each in inventories} == {"usage-graph"}
    assert not server.asked


def test_a_bad_setting_is_refused_by_the_method_that_has_it(server, sample_index):
    with pytest.raises(si.SettingError, match="usage-graph: neighbours"):
        si.induce(sample_index, "bass", settings={"neighbours": 0})
