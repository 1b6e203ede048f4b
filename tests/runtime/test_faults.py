"""Real signals, limits and permissions, each against the real command line."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import traceback
from itertools import count

import pytest

import senseinduce as si
from senseinduce.cli import main
from senseinduce.corpus import index as index_module

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")

OLD, NEW = ["a bass in the lake"], ["a crane on the site", "a mole in the lawn"]


def in_child(prepare, *arguments):
    """The exit code of a command in a process of its own, which `prepare` dooms."""
    if not (child := os.fork()):
        code = 70  # a traceback
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
            prepare()
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        except KeyboardInterrupt:
            code = 130
        except BaseException:
            traceback.print_exc()
        finally:
            sys.stderr.flush()
            os._exit(code)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def signal_at(step, number, folder):
    """Send the signal just before this process touches the folder for the `step`th time."""
    steps = count()

    def hook(event, arguments):
        touches = event in ("open", "os.rename", "os.remove", "os.mkdir", "os.rmdir")
        if number == signal.SIGINT and threading.current_thread() is not threading.main_thread():
            return  # from another thread it would land at a different moment in each run
        if touches and str(folder) in str(arguments[0]) and next(steps) == step:
            os.kill(os.getpid(), number)

    return lambda: sys.addaudithook(hook)


def disk_of(size):
    """The kernel refuses to let any file grow past this, as it does when a disk is full."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def texts(path):
    """All that the index there holds; nothing if it does not open."""
    try:
        index = si.Index.open(path)
    except si.StoreError:
        return []
    return [shard.read(0, 0).text.strip() for shard in map(index.shard, index.shards)]


def files(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def strays(store):
    listed = json.loads((store / "senseinduce.json").read_text())["parts"]
    ours = {*listed, "senseinduce.json", ".senseinduce.lock", "cache"}
    return {file.name for file in store.iterdir()} - ours


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(index_module, "SHARD_CHARACTERS", 1)
    path = tmp_path / "new.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in NEW))
    si.Index.build(path)  # so that no child has anything left to load
    return path


@pytest.mark.parametrize(
    ("number", "before", "after", "options"),
    [
        (signal.SIGKILL, [], NEW, []),
        (signal.SIGKILL, OLD, NEW, ["--replace"]),
        (signal.SIGKILL, OLD, OLD + NEW, ["--append"]),
        (signal.SIGINT, OLD, OLD + NEW, ["--append"]),
    ],
)
def test_a_signal_at_any_step_leaves_the_old_index_or_the_new(
    corpus, tmp_path, number, before, after, options
):
    path, outcomes = tmp_path / "out.index", []
    for step in count():
        shutil.rmtree(path, ignore_errors=True)
        if before:
            si.Index.build([si.Document(text, "") for text in before], path)
        code = in_child(signal_at(step, number, path), "index", corpus, "-o", path, *options)
        outcomes.append(texts(path))
        if not code:
            break
        assert code == (-number if number == signal.SIGKILL else 130)
        if outcomes[-1] == before:  # the same command then succeeds, and tidies up
            if "--append" in options:
                si.Index.open(path).append(corpus)
            else:
                si.Index.build(corpus, path, replace=bool(options))
            assert (texts(path), strays(path)) == (after, set())
    assert step > 10
    assert all(outcome in (before, after) for outcome in outcomes)
    assert (outcomes[0], outcomes[-1]) == (before, after)


def test_a_kill_at_any_step_leaves_the_old_inventory_or_the_new(sample_senses, tmp_path):
    path, outcomes = tmp_path / "senses", set()
    mole, language = sample_senses["mole"], sample_senses.language
    for step in count():
        si.Inventory.of([mole], language, {}, sample_senses.origin(mole).space).save(
            path, replace=True
        )

        def save(step=step):
            signal_at(step, signal.SIGKILL, path)()
            sample_senses.save(path)
            sys.exit(0)

        code = in_child(save)
        saved = si.Inventory.open(path)
        assert all(saved[word].senses == sample_senses[word].senses for word in saved)
        outcomes.add(len(saved))
        if not code:
            break
        assert code == -signal.SIGKILL
    assert outcomes == {1, 3}


def test_a_failure_ends_the_tasks_before_it_tidies_up(tmp_path, monkeypatch):
    monkeypatch.setattr(index_module, "SHARD_CHARACTERS", 1)
    monkeypatch.setattr(si.Language, "lemmatise", lambda *_: 1 / 0)
    threads = threading.active_count()
    with pytest.raises(ZeroDivisionError) as failure:
        si.Index.build([si.Document(f"word {n}", "") for n in range(50)], tmp_path / "out")
    assert failure.traceback  # it keeps every frame, and so any generator, alive
    assert threading.active_count() <= threads
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("options", [["--replace"], ["--append"]])
def test_a_full_disk_is_a_message_and_keeps_the_index(sample_path, tmp_path, capfd, options):
    path = tmp_path / "out.index"
    si.Index.build([si.Document(OLD[0], "")], path)
    before = files(path)
    assert in_child(disk_of(20_000), "index", sample_path, "-o", path, *options) == 1
    assert f"Cannot write {path}" in capfd.readouterr().err
    assert files(path) == before


@pytest.mark.parametrize("name", ["senses", "t.csv.gz", "t.xlsx", "t.parquet"])
def test_a_full_disk_keeps_an_earlier_output(sample_index, sample_senses, run, tmp_path, name):
    sample_senses.save(tmp_path / "saved")
    index, output = sample_index.store.path, tmp_path / name
    command = ["induce", index, "bass"] if name == "senses" else ["tag", tmp_path / "saved", index]
    assert run(*command, "-o", output).code == 0
    before = files(tmp_path)
    failed = command_line(*command, "-o", output, preexec_fn=disk_of(1000))
    assert failed.returncode == 1
    assert failed.stderr.splitlines()[-1].startswith(f"Error: Cannot write {output}")
    assert "Traceback" not in failed.stderr
    assert files(tmp_path) == before


def command_line(*arguments, through=(), **options):
    command = [*through, sys.executable, "-B", "-m", "senseinduce", *arguments]
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


def test_a_second_command_cannot_write_and_a_reader_sees_the_old_index(corpus, tmp_path):
    path = tmp_path / "out.index"
    index = si.Index.build([si.Document(OLD[0], "")], path)

    def documents():
        yield si.Document(NEW[0], "")
        second = command_line("index", corpus, "-o", path, "--append")
        assert (second.returncode, "Another command is writing" in second.stderr) == (1, True)
        assert texts(path) == OLD
        yield si.Document(NEW[1], "")

    index.append(documents())
    assert texts(path) == OLD + NEW


def test_readers_finish_while_other_processes_write(corpus, sample_path, sample_senses, tmp_path):
    index = si.Index.build(corpus, tmp_path / "out.index")
    sample_senses.save(path := tmp_path / "senses")
    senses = si.Inventory.open(path)
    assert command_line("edit", path, "rename", "bass#1", "mine").returncode == 0
    assert command_line("index", corpus, sample_path, "-o", index.store.path).returncode == 0
    assert senses.as_dict()["words"] == sample_senses.as_dict()["words"]
    assert [tag.lemma for tag in senses.tag(index)] == ["crane", "mole"]
    assert strays(path) and strays(tmp_path / "out.index")
    del senses, index
    assert strays(path) == strays(tmp_path / "out.index") == set()


@pytest.fixture
def bound_by_permissions():
    """Root writes anywhere, unless it gives up the capability to."""
    if os.geteuid():
        return []
    command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    if not shutil.which("setpriv") or subprocess.run([*command, "true"]).returncode:
        pytest.skip("permissions do not bind root, and setpriv cannot make them")
    return command


def test_a_read_only_index_is_used_and_cached_elsewhere(
    sample_index, sample_senses, sample_path, tmp_path, bound_by_permissions
):
    ignored = shutil.ignore_patterns("cache")
    path = shutil.copytree(sample_index.store.path, tmp_path / "copy", ignore=ignored)
    for file in [*path.iterdir(), path]:
        file.chmod(0o555)
    before = files(path)
    home = {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "home")}
    options = {"through": bound_by_permissions, "env": os.environ | home}

    assert command_line("induce", path, "bass", "-o", tmp_path / "out", **options).returncode == 0
    assert si.Inventory.open(tmp_path / "out")["bass"].senses == sample_senses["bass"].senses
    assert list((tmp_path / "home").rglob("*.arrays"))
    refused = command_line("index", sample_path, "-o", path, **options)
    assert refused.stderr.startswith(f"Error: Cannot write {path}")
    assert files(path) == before
    path.chmod(0o755)
