import subprocess
import sys
from threading import Event

import pytest
from numba.core import event

import senseinduce as si
from senseinduce.cli import first_run
from senseinduce.corpus.masking import _suspects


@pytest.mark.parametrize("name", first_run.KERNELS)
def test_what_is_compiled_ahead_is_what_induction_calls(name, sample_senses):
    kernel, types = first_run.kernel_named(name)
    assert types in kernel.signatures


def test_a_miss_starts_a_helper_and_shows_its_progress(monkeypatch):
    monkeypatch.setattr(first_run, "KERNELS", {"corpus.masking._suspects": "text"})
    monkeypatch.setenv("SENSEINDUCE_CORES", "2")
    steps, is_done = [], Event()

    def on_progress(step, done, total):
        steps.append((done, total))
        if done:
            is_done.set()

    with si.listening(on_progress=on_progress), first_run.compiling_ahead():
        assert not steps
        for _ in range(2):
            with event.trigger_event("numba:compile", {"dispatcher": _suspects}):
                pass
        assert is_done.wait(120)
    assert steps == [(0, 1), (1, 1)]


def test_induction_imports_nothing_heavy_that_it_does_not_use(sample_index, sample_senses):
    command = ["-m", "senseinduce", "induce", sample_index.store.path, "bass"]
    ran = subprocess.run([sys.executable, "-X", "importtime", *command], capture_output=True)
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.decode().splitlines()}
    assert not ran.returncode and "igraph.clustering" in imported
    assert not imported & {"matplotlib.pyplot", "scipy.stats", "sklearn.base", "polars.io"}
