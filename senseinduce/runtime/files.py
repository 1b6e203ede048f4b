"""Single files: written whole or not at all, and read without being led elsewhere."""

import os
import re
import secrets
import shutil
import stat
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

lazy import filelock

from senseinduce.runtime.errors import SenseinduceError, StoreError

PathLike = str | os.PathLike[str]


class Scratch:
    """A temporary folder that lasts as long as this object."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="senseinduce-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write at `path` into a message."""
    try:
        yield
    except SenseinduceError:
        raise
    except Exception as error:
        if isinstance(error, OSError):
            cause = error.strerror or str(error)
        elif code := re.search(r"\(os error (\d+)\)", str(error)):  # as Polars reports one
            cause = os.strerror(int(code[1]))
        elif "thrift: transport error" in str(error):  # the same, inside a Parquet header
            cause = "the disk refused the data"
        else:
            raise
        raise StoreError(
            f"Cannot write {path}: {cause}. "
            "Choose a place that you can write to and that has free space."
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft's path, and move the draft over `path` once the block has succeeded."""
    draft = path.with_name(f".{secrets.token_hex(4)}.{path.name}")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def locked(file: Path, output: Path, patience: float = 0) -> Iterator[None]:
    """Be the only writer of `output`, by a lock on `file` that ends with the process."""
    lock = filelock.FileLock(file, timeout=patience)
    with writing(output):
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise StoreError(f"Another command is writing {output}. Wait for it to end.") from None
    try:
        yield
    finally:
        lock.release()


def open_plain(path: Path) -> BinaryIO:
    """Open a file of a store. A link could lead outside it, and a pipe might never end."""
    if not stat.S_ISREG(path.lstat().st_mode):
        raise ValueError("it is a link or a special file (`cp -rL` copies what links point to)")
    return path.open("rb")
