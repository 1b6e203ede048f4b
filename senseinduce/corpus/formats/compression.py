"""The compressors that a file's last extension can name."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable
from compression import zstd  # `zstandard` takes a truncated file for a whole one
from contextlib import AbstractContextManager, nullcontext
from pathlib import PurePath
from typing import IO, Any

COMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": lambda file, mode: gzip.GzipFile("", mode, 6, file, mtime=0),  # same rows, same bytes
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
}
DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError)


def extensions(path: PurePath) -> tuple[str, str]:
    """The format's extension and the compressor's, in lower case; either may be empty."""
    last = path.suffix.lower()
    return (PurePath(path.stem).suffix.lower(), last) if last in COMPRESSORS else (last, "")


def through(compression: str, file: IO[bytes], mode: str) -> AbstractContextManager[IO[bytes]]:
    """`file` as seen through a compressor, or as it is."""
    wrapped: AbstractContextManager[IO[bytes]] = (
        COMPRESSORS[compression](file, mode) if compression else nullcontext(file)
    )
    return wrapped
