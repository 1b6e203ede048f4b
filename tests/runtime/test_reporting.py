from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import senseinduce as si
from senseinduce.runtime.parallel import parallel_map, process_map, serial_blas
from senseinduce.runtime.reporting import note, option


def test_each_caller_hears_only_its_own_notes():
    together = Barrier(2)

    def caller(name):
        heard = []
        with si.listening(heard.append):
            together.wait()
            list(parallel_map(note, [name] * 5))
            together.wait()
        return heard

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(caller, "ab")) == [["a"] * 5, ["b"] * 5]


def test_other_processes_report_to_the_caller(monkeypatch):
    monkeypatch.setenv("SENSEINDUCE_CORES", "2")
    heard = []
    with si.listening(heard.append, flags=True):
        list(process_map(note, list("abcd")))
        assert set(process_map(option, ["keep_case"] * 4)) == {"--keep-case"}
    assert heard == list("abcd")


def test_progress_is_received_and_can_stop_the_work(sample_index):
    steps = []
    with si.listening(on_progress=lambda *step: steps.append(step)):
        si.induce(sample_index, ["bass", "crane"], method="usage-graph")
    assert [step[1:] for step in steps if step[0] == "Inducing"] == [(0, 2), (1, 2), (2, 2)]

    def stop(*step):
        raise TimeoutError

    with si.listening(on_progress=stop), pytest.raises(TimeoutError):
        si.induce(sample_index, ["bass", "crane"], method="usage-graph")


def test_blas_stays_on_one_thread_until_the_last_block_ends():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}

    entered, may_leave = Event(), Event()

    def other():
        with serial_blas():
            entered.set()
            may_leave.wait()

    with serial_blas():
        pass  # loads the library
    with threadpool_limits(2), ThreadPoolExecutor(1) as pool:
        before, first = threads(), pool.submit(other)
        entered.wait()
        with serial_blas():
            may_leave.set()
            first.result()
            assert threads() <= {1}
        assert threads() == before
