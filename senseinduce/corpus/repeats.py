"""Texts that are given again, known by their content."""

import codecs
from collections.abc import Container, Iterable, Iterator
from itertools import chain

import xxhash

from senseinduce.io.records import Document
from senseinduce.runtime.reporting import note
from senseinduce.runtime.spool import Spool

_BOM = codecs.BOM_UTF8
_RETURN = ord("\r")
_KEY = 8  # bytes
_HEAD = 10_000  # bytes
_LONG = 100_000  # bytes; a copy of a shorter document never comes in pieces
_DROPPED = "Texts passed over for being given before"
_KEPT = "Rows that repeat a text, kept for their ids but counted once"
_shortened = xxhash.xxh3_64_digest


class Repeat(Document):
    """A row with an id of its own and a text that came before. It is stored, but not counted."""

    __slots__ = ()


class Repeats:
    """Remembers texts, and the ids that each came under. `saved` is what `to_bytes` gave."""

    def __init__(self, saved: bytes = b"") -> None:
        self._buckets = [b""] * (1 << 16)  # by a key's first two bytes; a tenth of a set's size
        for at in range(0, len(saved), _KEY):
            self._buckets[saved[at] << 8 | saved[at + 1]] += saved[at : at + _KEY]
        self.tally: dict[str, tuple[int, str]] = {}  # how many of each kind, and the first

    def to_bytes(self) -> bytes:
        return b"".join(filter(None, self._buckets))

    def sift(self, documents: Iterable[Document], files: Container[str] = ()) -> Iterator[Document]:
        """The new documents, and a `Repeat` for each old text under a new id.

        An id that was made from the name of one of the `files` is not a document's own.
        """
        buckets, stream = self._buckets, iter(documents)
        following = next(stream, None)

        def later_pieces(id: str) -> Iterator[Document]:
            nonlocal following
            while following and following.offset and following.id == id:
                yield following
                following = next(stream, None)

        while first := following:
            following = next(stream, None)
            whole: Iterable[Document] = (first,)
            if following and following.offset and following.id == first.id:
                content = _Content()
                whole = chain([content.add(first)], map(content.add, later_pieces(first.id)))
                if self._add(content.head):  # nothing began like this, so it need not wait
                    yield from whole
                    whole = []
                else:
                    whole = Spool(whole)
                key = content.key()
            else:  # the same digest, at a third of the cost for a tweet
                body = _unix(first.text.encode("utf-8", "replace").removeprefix(_BOM).strip())
                if len(body) > _LONG:
                    self._add(body[:_HEAD])
                key = xxhash.xxh3_128_digest(body)
            id = str(first.id)
            is_named = id not in files and (":" not in id or id.rpartition(":")[0] not in files)
            row = key + f"#{id}".encode("utf-8", "replace")
            short = _shortened(key)
            bucket = buckets[number := short[0] << 8 | short[1]]
            if bucket.find(short) < 0:
                # Its first id is kept beside it, as each bucket that is touched misses the cache.
                buckets[number] = bucket + short + (_shortened(row) if is_named else b"")
                yield from whole
                continue
            is_new_row = is_named and _shortened(row) not in bucket and self._add(row)
            kind = _KEPT if is_new_row else _DROPPED
            count, earliest = self.tally.get(kind, (0, id))
            self.tally[kind] = count + 1, earliest
            if is_new_row:
                yield from (
                    Repeat(p.text, p.id, p.metadata, p.offset, p.tokens, p.pages, word=p.word)
                    for p in whole
                )

    def report(self) -> None:
        for kind, (count, first) in self.tally.items():
            note(f"{kind}: {count:,} ({'the first is ' * (count > 1)}{first}).")

    def _add(self, content: bytes) -> bool:
        """Remember it, and say whether it is new."""
        key = _shortened(content)
        bucket = self._buckets[number := key[0] << 8 | key[1]]
        if is_new := bucket.find(key) < 0:  # `in` would first try it as an integer
            self._buckets[number] = bucket + key
        return is_new


class _Content:
    """A text's digest, whatever its line ends, the white space around it and where it was cut."""

    def __init__(self) -> None:
        self.head, self.size = b"", 0
        self._digest = xxhash.xxh3_128()
        self._pending = b""

    def add(self, piece: Document) -> Document:
        data = self._pending + piece.text.encode(errors="replace")
        if not self.size:
            data = data.removeprefix(_BOM).lstrip()
        body = data.rstrip()
        self._pending = data[len(body) :]
        self._digest.update(body := _unix(body))
        self.head = self.head or body[:_HEAD]
        self.size += len(body)
        return piece

    def key(self) -> bytes:
        return self._digest.digest()


def _unix(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if _RETURN in text else text
