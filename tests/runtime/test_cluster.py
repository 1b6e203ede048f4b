import itertools
import os
import socket
import subprocess
import sys
import time

import numpy as np
import pytest

import senseinduce as si
from senseinduce.corpus import index as index_module
from senseinduce.graphs.coordination import Lists
from senseinduce.graphs.dependency import Triples
from senseinduce.io.records import Token
from senseinduce.methods import inducer as vocabulary
from senseinduce.runtime import parallel
from senseinduce.runtime.parallel import task_map
from senseinduce.vectors.space import Space
from senseinduce.workflows.tag import tag_corpus


def test_tasks_come_back_in_order_and_few_are_read_ahead(monkeypatch):
    monkeypatch.setenv("SENSEINDUCE_CORES", "2")
    numbers = itertools.count()
    assert list(itertools.islice(task_map(str, numbers), 3)) == ["0", "1", "2"]
    assert next(numbers) < 10


def test_a_process_that_dies_gets_a_message(monkeypatch):
    monkeypatch.setenv("SENSEINDUCE_CORES", "2")
    with pytest.raises(si.SenseinduceError, match="A worker process died"):
        list(parallel.process_map(os._exit, [1] * 4))


@pytest.fixture
def address():
    """Of a port that we hold, and never listen on."""
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{ours.getsockname()[1]}"


def test_a_missing_extra_gets_its_install_command(run, sample_path, address, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = run("induce", sample_path, "bass", "--scheduler", address)
    assert result.code == 1 and "senseinduce[cluster]" in result.err


def test_an_unreachable_address_gets_a_message(run, sample_path, address, monkeypatch):
    pytest.importorskip("distributed", reason="needs the cluster extra")
    monkeypatch.setattr(parallel, "_CONNECT_SECONDS", 0.2)
    result = run("induce", sample_path, "bass", "--scheduler", address)
    assert result.code == 1 and f"No scheduler answers at '{address}'" in result.err


@pytest.fixture
def two_workers(tmp_path):
    """A real scheduler on loopback, and two worker processes that nothing restarts."""
    distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with distributed.LocalCluster(n_workers=0, silence_logs=50, **options) as local:
        address = local.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        command += ["--nthreads=1", "--host=127.0.0.1", "--dashboard-address=127.0.0.1:0"]
        workers = [
            subprocess.Popen([*command, f"--name={name}"], cwd=tmp_path, stderr=subprocess.DEVNULL)
            for name in ("doomed", "spared")
        ]
        try:
            deadline = time.monotonic() + 120
            while len(local.scheduler.workers) < 2:
                assert time.monotonic() < deadline and all(w.poll() is None for w in workers)
                time.sleep(0.1)
            yield local.scheduler, workers[0]
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def _parsed(number):
    """Two of seven words, the second a conjunct of the first."""
    first, second = (f"fish{'abcdefg'[n % 7]}" for n in (number, number // 7))
    tokens = [Token(0, 5, first, "n", -1, "root"), Token(6, 11, second, "n", 0, "conj")]
    return si.Document(f"{first} {second} {number}", str(number), tokens=tokens)


def test_a_cluster_that_loses_a_worker_gives_the_local_results(
    two_workers, sample_path, tmp_path, monkeypatch
):
    scheduler, doomed = two_workers
    monkeypatch.setenv("SENSEINDUCE_CORES", "1")
    monkeypatch.setattr(index_module, "SHARD_CHARACTERS", 30_000)
    write_arrays, lost = vocabulary.write_arrays, []

    def killing(path, block):
        """Once the first words are back, kill a worker while it has tasks."""
        for worker in list(scheduler.workers.values()):
            if worker.name == "doomed" and worker.processing and not lost:
                lost.append(len(worker.processing))
                doomed.kill()
        return write_arrays(path, block)

    def pipeline(folder):
        finished = [len(scheduler.transition_log)]

        def mark(result):
            finished.append(len(scheduler.transition_log))
            return result

        index = mark(si.Index.build(sample_path, folder / "index"))
        space = mark(Space.of(index))
        named = mark(si.induce(index, ["bass", "crane"]))
        senses = mark(si.induce_all(index, folder / "senses", limit=120))
        mark(tag_corpus(senses, index, folder / "tags.jsonl"))
        tags = (folder / "tags.jsonl").read_text(), named.tag(index)
        results = index.fingerprint, named.as_dict(), senses.as_dict(), tags
        parsed = mark(si.Index.build(map(_parsed, range(300)), folder / "parsed", lang="und"))
        counts = [mark(Lists.of(index)).pairs, mark(Triples.of(index)).counts]
        counts += [mark(Lists.of(parsed)).pairs, mark(Triples.of(parsed)).counts]
        assert len(parsed.shards) > 1 and all(each.nnz for each in counts)
        cells = [(each.data, each.indices, each.indptr) for each in counts]
        return results, [space.arrays, cells], np.diff(finished)

    here, counts_here, _ = pipeline(tmp_path / "here")
    monkeypatch.setattr(vocabulary, "write_arrays", killing)
    with parallel.scheduler(scheduler.address):
        there, counts_there, activity = pipeline(tmp_path / "there")
        with pytest.raises(ValueError, match="invalid literal"):
            list(task_map(int, ["1", "x"]))

    assert activity.all()  # the cluster had work at every stage
    assert lost and len(scheduler.workers) == 1
    assert there == here
    np.testing.assert_equal(counts_there, counts_here)
