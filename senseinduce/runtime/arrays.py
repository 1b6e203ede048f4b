"""Named arrays in one checksummed file that opens by memory-mapping and holds no code.

The layout is: an 8-byte mark, an 8-byte checksum of all that follows, the header's length,
a JSON header (name to type, shape and offset), then the arrays, each aligned to 64 bytes.
"""

import math
import mmap
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import xxhash
from numpy.typing import NDArray

from senseinduce.runtime.files import open_plain

Array = NDArray[Any]
Arrays = dict[str, Array]

_MARK = b"SIarrays"
_ALIGNMENT = 64


def write_arrays(path: Path, arrays: Mapping[str, Array]) -> str:
    """Write the file and return its checksum."""
    checksum, pieces = _laid_out(arrays)
    with path.open("wb") as file:
        file.writelines([_MARK, checksum, *pieces])
    return checksum.hex()


def checksum_of(arrays: Mapping[str, Array]) -> str:
    """What `write_arrays` would return."""
    return _laid_out(arrays)[0].hex()


def _laid_out(arrays: Mapping[str, Array]) -> tuple[bytes, list[memoryview]]:
    header, body, offset = {}, [], 0
    for name, array in arrays.items():
        header[name] = (array.dtype.str, array.shape, offset)
        padding = bytes(-array.nbytes % _ALIGNMENT)
        body += [np.ascontiguousarray(array).reshape(-1).view(np.uint8).data, memoryview(padding)]
        offset += array.nbytes + len(padding)
    head = orjson.dumps(header)
    head += b" " * (-(24 + len(head)) % _ALIGNMENT)
    pieces = [memoryview(len(head).to_bytes(8, "little") + head), *body]
    checksum = xxhash.xxh3_64()
    for piece in pieces:
        checksum.update(piece)
    return checksum.digest(), pieces


def read_arrays(path: Path, *, verify: bool = True, checksum: str | None = None) -> Arrays:
    """Map the file's arrays. Raises ValueError where it is not whole, or not the one expected."""
    with open_plain(path) as file:
        # A private mapping: kernels take it as they take any array, and the file cannot change.
        data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
    if data[:8] != _MARK or checksum not in (None, data[8:16].hex()):
        raise ValueError("it is not the file that was written")
    if verify and xxhash.xxh3_64_digest(data[16:]) != data[8:16]:
        raise ValueError("its contents do not match their checksum")
    start = 24 + int.from_bytes(data[16:24], "little")
    try:
        return {
            name: np.frombuffer(data, _plain(dtype), math.prod(shape), start + at).reshape(shape)
            for name, (dtype, shape, at) in orjson.loads(data[24:start]).items()
        }
    except (AttributeError, OverflowError, TypeError) as error:
        raise ValueError("its header is malformed") from error


def _plain(dtype: str) -> str:
    if not re.fullmatch(r"[<>|][biufSU]\d+", dtype):
        raise ValueError("it holds an array of something other than numbers or text")
    return dtype


def pack_words(words: Sequence[str]) -> Array:
    """Strings with no line break in them, as one array."""
    return np.frombuffer("\n".join([*words, ""]).encode(errors="replace"), np.uint8)


def unpack_words(array: Array) -> list[str]:
    return str(array.data, "utf-8").split("\n")[:-1]


def pack_json(value: Any) -> Array:
    return np.frombuffer(orjson.dumps(value), np.uint8)


def unpack_json(array: Array) -> Any:
    return orjson.loads(array.data)


def offsets(lengths: Sequence[int] | Array) -> Array:
    """Where each of consecutive runs starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def prefixed(prefix: str, arrays: Mapping[str, Array]) -> Arrays:
    """Name arrays so that they can share a file with others."""
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Mapping[str, Array]) -> Arrays:
    """Undo `prefixed`."""
    prefix += "/"
    return {name[len(prefix) :]: a for name, a in arrays.items() if name.startswith(prefix)}
