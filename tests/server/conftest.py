import json
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

import senseinduce as si
from senseinduce.methods.inducer import Inducer
from senseinduce.runtime.reporting import progress


class Refused(Exception):
    pass


class Client:
    """Talks to a workbench as its page does."""

    Refused = Refused

    def __init__(self, url, folder):
        self.url, self.folder, self.address = url, folder, urlsplit(url)

    @contextmanager
    def request(self, path, body=None, **headers):
        path = path if path.startswith("/") else self.address.path + path
        with closing(HTTPConnection(self.address.netloc, timeout=60)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            with connection.getresponse() as response:
                yield response

    def status(self, path, body=None, **headers):
        with self.request(path, body, **headers) as response:
            return response.status

    def __call__(self, call, /, **given):
        with self.request(f"calls/{call}", json.dumps(given)) as response:
            *self.events, last = map(json.loads, response)
        if "error" in last:
            raise Refused(last["error"])
        return last["result"]

    def download(self, call, /, **given):
        with self.request(f"downloads/{self(call, **given)}") as response:
            return response.read()

    def stored(self, name):
        return si.Inventory.open(self.folder)[name]


@pytest.fixture
def client_of():
    return Client


@pytest.fixture
def serving(tmp_path):
    servers = []

    def start(source):
        servers.append(si.serve(source, tmp_path / "senses", browser=False, wait=False))
        return Client(servers[-1].url, servers[-1].senses)

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def bench(serving, sample_index, sample_senses, tmp_path):
    """On the sample, with bass and crane saved."""
    sample_senses.only(["bass", "crane"]).save(tmp_path / "senses")
    return serving(sample_index)


@pytest.fixture
def stalled(monkeypatch):
    """Makes induction report progress until it is cancelled, which sets the event."""
    ended = threading.Event()

    def word(*arguments):
        try:
            with progress("Reading", 3000) as advance:
                for _ in range(3000):
                    advance(1)
                    ended.wait(0.02)
        finally:
            ended.set()

    monkeypatch.setattr(Inducer, "word", word)
    return ended
