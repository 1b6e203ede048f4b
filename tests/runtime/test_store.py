import json
import os
import pickle
import shutil

import numpy as np
import orjson
import platformdirs
import pytest
import xxhash

import senseinduce as si
from senseinduce.runtime import store as store_module
from senseinduce.runtime.arrays import read_arrays
from senseinduce.runtime.cache import Cache
from senseinduce.runtime.errors import StoreError
from senseinduce.runtime.store import INDEX, INVENTORY, MANIFEST, Store, drafting


def write(path, values):
    with drafting(path, INDEX) as draft:
        draft.commit(
            {"part": draft.add("numbers", {"a": np.array(values), "none": np.zeros((0, 3))})}
        )


def read(path):
    store = Store(path, INDEX)
    return store.read(store.content["part"])["a"].tolist()


@pytest.fixture
def path(tmp_path):
    write(tmp_path / "store", [1, 2, 3])
    return tmp_path / "store"


def test_replacing_leaves_only_the_new_parts(path):
    write(path, [4])
    assert read(path) == [4]
    assert len(list(path.glob("*.arrays"))) == 1


def test_an_interrupted_write_leaves_the_earlier_store_whole(path):
    before = sorted(path.glob("*.arrays"))
    with pytest.raises(KeyboardInterrupt), drafting(path, INDEX) as draft:
        draft.add("numbers", {"a": np.arange(9)})
        raise KeyboardInterrupt
    assert read(path) == [1, 2, 3]
    assert sorted(path.glob("*.arrays")) == before


def test_each_state_lasts_as_long_as_its_readers(path):
    first = Store(path, INDEX)
    write(path, [4])
    second = Store(path, INDEX)
    write(path, [5])
    write(path, [6])
    for store, values in (first, [1, 2, 3]), (pickle.loads(pickle.dumps(second)), [4]):
        assert store.read(store.content["part"])["a"].tolist() == values
    assert len(list(path.glob("*.arrays"))) == 3
    del first
    assert len(list(path.glob("*.arrays"))) == 2
    del second
    assert len(list(path.iterdir())) == 3  # the lock, the manifest and its part


def test_a_reader_that_is_overtaken_as_it_opens_gets_the_new_state(path, monkeypatch):
    def overtaken(file):
        monkeypatch.undo()
        write(path, [4])
        return store_module._lock(file)

    monkeypatch.setattr(store_module, "_lock", overtaken)
    assert read(path) == [4]


def test_a_reader_that_leaves_does_not_sweep_a_draft(path):
    reader = Store(path, INDEX)
    write(path, [4])
    with drafting(path, INDEX) as draft:
        part = draft.add("numbers", {"a": np.array([5])})
        del reader
        draft.commit({"part": part})
    assert (read(path), len(list(path.glob("*.arrays")))) == ([5], 1)


def test_the_new_state_is_on_disk_before_the_old_is_removed(path, monkeypatch):
    [old], synced = path.glob("*.arrays"), []
    manifest = (path / MANIFEST).stat().st_ino

    def fsync(descriptor):
        is_replaced = (path / MANIFEST).stat().st_ino != manifest
        synced.append((os.fstat(descriptor).st_ino, is_replaced, old.exists()))

    monkeypatch.setattr(os, "fsync", fsync)
    write(path, [4])
    [new] = path.glob("*.arrays")
    before = [(each.stat().st_ino, False, True) for each in (new, path / MANIFEST, path)]
    assert synced[:4] == [*before, (path.stat().st_ino, True, True)]
    synced.clear()
    si.Index.build([si.Document("A temporary index.", "")])
    assert not synced


def test_no_store_is_written_inside_another(path, tmp_path):
    (tmp_path / "link").symlink_to(path)
    for inside in path / "cache", path / "a" / "b", tmp_path / "link" / "c":
        with pytest.raises(StoreError, match="is inside"):
            write(inside, [4])
        assert not inside.exists()


def test_a_second_writer_is_refused(path):
    with drafting(path, INDEX), pytest.raises(StoreError, match="Another command"):
        write(path, [4])
    assert read(path) == [1, 2, 3]


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-8], lambda b: b[:-60] + b"\xff" * 60, lambda b: b""]
)
@pytest.mark.parametrize("pattern", ["*.arrays", MANIFEST])
def test_damage_is_refused_by_name(path, pattern, damage):
    [file] = path.glob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(StoreError, match=f"{file.name}.*senseinduce index"):
        read(path)
    write(path, [5])
    assert read(path) == [5]


def test_a_newer_version_or_another_kind_is_refused(path):
    with pytest.raises(StoreError, match="is an index, not an inventory"):
        Store(path, INVENTORY)
    with pytest.raises(StoreError, match="holds an index"), drafting(path, INVENTORY):
        pass
    manifest = json.loads((path / MANIFEST).read_text())
    (path / MANIFEST).write_text(json.dumps(manifest | {"version": 99}))
    with pytest.raises(StoreError, match="Upgrade"):
        read(path)


def test_what_is_not_ours_is_never_replaced(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for path in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(StoreError, match="is not an index"):
            write(path, [1])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def rewrite(path, **changes):
    """Change the manifest as a forger would, with a checksum to match."""
    manifest = json.loads((path / MANIFEST).read_text()) | changes
    manifest["checksum"] = xxhash.xxh3_64_hexdigest(orjson.dumps(manifest["content"]))
    (path / MANIFEST).write_text(json.dumps(manifest))


def test_a_newer_store_is_not_replaced(path):
    rewrite(path, version=99)
    with pytest.raises(StoreError, match="version 99"):
        write(path, [4])


@pytest.mark.parametrize("text", ['{"theme": "dark"}', "not JSON", "[1]"])
def test_another_programs_file_of_our_name_is_neither_read_nor_replaced(tmp_path, text):
    (tmp_path / MANIFEST).write_text(text)
    with pytest.raises(StoreError, match=tmp_path.name):
        read(tmp_path)
    with pytest.raises(StoreError, match="Choose another"):
        write(tmp_path, [1])
    assert [file.read_text() for file in tmp_path.iterdir()] == [text]


def test_a_failed_write_keeps_the_parts_of_a_damaged_manifest(path):
    whole = (path / MANIFEST).read_bytes()
    (path / MANIFEST).write_bytes(whole[:-1])
    with pytest.raises(KeyboardInterrupt), drafting(path, INDEX):
        raise KeyboardInterrupt
    (path / MANIFEST).write_bytes(whole)
    assert read(path) == [1, 2, 3]


@pytest.mark.parametrize("is_listed", [True, False])
def test_a_manifest_cannot_point_outside(path, is_listed):
    [part] = path.glob("*.arrays")
    shutil.copy2(part, path.parent)
    name, stamp = f"../{part.name}", [part.stat().st_size, part.stat().st_mtime_ns]
    rewrite(path, content={"part": name}, parts={name: stamp} if is_listed else {})
    with pytest.raises(StoreError, match=r"not (a|one of its) part"):
        read(path)
    write(path, [4])
    assert (path / name).exists()


@pytest.mark.parametrize("pattern", ["*.arrays", MANIFEST])
@pytest.mark.parametrize("kind", ["link", "pipe"])
def test_a_link_or_a_pipe_is_not_opened(path, pattern, kind):
    [file] = path.glob(pattern)
    outside = file.rename(path.parent / "outside")
    content = outside.read_bytes()
    file.symlink_to(outside) if kind == "link" else os.mkfifo(file)
    with pytest.raises(StoreError, match=f"{file.name}: it is a link or a special file"):
        read(path)
    write(path, [1, 2, 3])
    assert (read(path), outside.read_bytes()) == ([1, 2, 3], content)


def test_nothing_is_written_or_removed_through_a_link(path, tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / "user")
    (outside := tmp_path / "outside").mkdir()
    (precious := outside / f"{'0' * 16}.arrays").write_text("mine")
    (path / "cache").symlink_to(outside)
    cache = Cache(Store(path, INDEX).cache_folders())
    assert cache.get("key", lambda: {"a": np.arange(2)}, dict)["a"].tolist() == [0, 1]
    write(path, [4])
    (path / ".senseinduce.lock").unlink(missing_ok=True)
    (path / ".senseinduce.lock").symlink_to(precious)
    with pytest.raises(StoreError):
        write(path, [5])
    assert [file.read_text() for file in outside.iterdir()] == ["mine"]


def test_a_part_swapped_for_another_whole_one_is_refused(path, tmp_path):
    write(tmp_path / "other", [7, 8, 9])
    shutil.copy(*(tmp_path / "other").glob("*.arrays"), *path.glob("*.arrays"))
    with pytest.raises(StoreError, match="not the file that was written"):
        read(path)


@pytest.mark.parametrize("header", ['["|O",[1],0]', '["<i8",[1e99],0]', '["<i8",[99],0]', "7"])
def test_a_header_can_name_neither_objects_nor_bytes_past_the_end(tmp_path, header):
    head = f'{{"a":{header}}}'.encode()
    body = len(head).to_bytes(8, "little") + head + bytes(64)
    (tmp_path / "forged").write_bytes(b"SIarrays" + xxhash.xxh3_64_digest(body) + body)
    with pytest.raises(ValueError, match=r"numbers|malformed|smaller"):
        read_arrays(tmp_path / "forged")


def test_a_store_with_other_contents_is_no_index(path):
    with pytest.raises(StoreError, match="not laid out"):
        si.Index.open(path)
