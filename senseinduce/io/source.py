"""An input being read: decompressed, as UTF-8, in blocks or in lines."""

import codecs
import io
import re
import sys
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import closing, nullcontext
from functools import cached_property
from itertools import chain
from typing import IO

lazy import chardet

from senseinduce.io.files import DAMAGE, FORMATS, File, accessing, extensions, find_files, through
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import Advance, note, option, progress

type Remarks = dict[str, tuple[int, str]]  # how often each was made, and where first
BLOCK = 1 << 18  # bytes; fits the processor's cache
RECORD_LIMIT = 250 * 10**6  # bytes that are held in memory whole
ARCHIVE_LIMIT = 2 * 10**9  # bytes that an archive may expand to, however small it is
_EXPANSION_LIMIT = 200  # times, once past that size; prose expands about four times
_SUSPECT = 1 << 20  # bytes at that rate, after which we look ahead

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Given every code page, the detector takes one "ï" for Latvian. An XML file names its own.
_CODE_PAGES = {
    language: tuple(pages.split())
    for languages, pages in {
        "": "cp1252 cp1251",
        "bs cs hbs hr hu pl ro sk sl sq": "cp1250 iso8859-2",
        "be bg mk ru": "cp1251 koi8-r cp866 iso8859-5",
        "uk": "cp1251 koi8-u",
        "sr": "cp1250 cp1251",
        "et lt lv": "cp1257 cp1252",
        "az tr": "cp1254",
        "el": "cp1253 iso8859-7",
        "he": "cp1255",
        "ar fa ur": "cp1256",
        "th": "cp874",
        "vi": "cp1258",
        "zh": "gb18030 big5",
        "ja": "cp932 euc-jp",
        "ko": "cp949",
    }.items()
    for language in languages.split(" ")
}
_CARRIAGE_RETURNS = re.compile(rb"[^\r\n]*+\r++[^\n]")  # as Excel for Mac ends lines


class _Metered(io.BytesIO):
    """Counts the bytes that are taken from a file.

    Decompressors fill a large buffer, which would hide how fast an archive expands at first.
    So one is given little more than it has had.
    """

    def __init__(self, file: IO[bytes], is_archive: bool) -> None:
        self._file, self._is_archive = file, is_archive
        self.position = 0

    def read(self, size: int | None = BLOCK) -> bytes:
        most = 1024 + self.position // 4 if self._is_archive else BLOCK
        block = self._file.read(min(most if size is None else size, most))
        self.position += len(block)
        return block


class Source:
    """One file, read once from start to end."""

    def __init__(
        self, file: File, encoding: str | None, advance: Advance, remarks: Remarks, lang: str = ""
    ) -> None:
        self.file = file
        self.encoding = encoding
        self.lang = lang
        self.advance = advance
        self.unit = "line"  # what the numbers in its messages count
        self.raw_blocks = self._read()
        self._remarks = remarks
        self._blocks = self._as_utf8()

    def place(self, number: int | None = None) -> str:
        return f"{self.file}, {self.unit} {number}" if number else str(self.file)

    def error(self, number: int | None, message: str) -> InputError:
        return InputError(f"{self.place(number)}: {message}")

    def remark(self, number: int | None, what: str) -> None:
        """Count something that the user will be told of once, at the end."""
        count, first = self._remarks.get(what) or (0, self.place(number))
        self._remarks[what] = count + 1, first

    def check_size(self, number: int | None, size: int) -> None:
        if size > RECORD_LIMIT:
            raise self.error(
                number,
                f"a single line or record is over the limit of {RECORD_LIMIT / 1e6:g} MB. Check "
                "that the file is what its name says. A longer document can be a plain text "
                "file, or a line of JSON Lines.",
            )

    @cached_property
    def opening(self) -> bytes:
        """The first of the `raw_blocks`, which it is taken from."""
        return next(self.raw_blocks, b"")

    @cached_property
    def head(self) -> bytes:
        """The first block, to tell the format by."""
        head = next(self._blocks, b"").removeprefix(codecs.BOM_UTF8)
        if b"\0" in head:
            raise self._binary(head)
        return head

    def blocks(self) -> Iterator[bytes]:
        return chain([self.head], self._blocks)

    def byte_lines(
        self, shorten: Callable[[bytearray], None] = lambda line: None
    ) -> Iterator[tuple[int, bytes | bytearray]]:
        """Numbered lines, each with its ending. `shorten` may change one that is unfinished."""
        ending = b"\r" if _CARRIAGE_RETURNS.match(self.head) else b"\n"
        number, unfinished = 1, bytearray()
        for block in self.blocks():
            lines = io.BytesIO(block).readlines() if ending == b"\n" else block.splitlines(True)
            rest = lines.pop() if lines and not block.endswith((ending, b"\n")) else b""
            if lines:
                unfinished += lines[0]
                yield number, unfinished
                yield from enumerate(lines[1:], number + 1)
                number, unfinished = number + len(lines), bytearray()
            unfinished += rest
            shorten(unfinished)
            self.check_size(number, len(unfinished))
        if unfinished:
            yield number, unfinished

    def lines(self) -> Iterator[tuple[int, str]]:
        for number, line in self.byte_lines():
            yield number, self.decode(number, line)

    def decode(self, number: int, line: bytes | bytearray) -> str:
        try:
            return line.decode()
        except UnicodeDecodeError as error:
            raise self._undecodable(number, error) from error

    def text(self) -> Iterator[str]:
        """The whole text, a block at a time."""
        return self._decoded(self.blocks(), "utf-8")

    def _read(self, looks_ahead: bool = False) -> Generator[bytes]:
        path = self.file.path
        compression = extensions(path)[1] if path else ""
        with (
            accessing(self.file),
            path.open("rb") if path else nullcontext(sys.stdin.buffer) as file,
            through(compression, metered := _Metered(file, bool(compression)), "rb") as stream,
        ):
            done = expanded = 0
            may_look_ahead = file.seekable() and not looks_ahead
            try:
                while block := stream.read(BLOCK):
                    expanded += len(block)
                    position = metered.position
                    if expanded > max(ARCHIVE_LIMIT, _EXPANSION_LIMIT * position):
                        raise self.error(
                            None,
                            f"the archive expands over the limit of {_EXPANSION_LIMIT} times, as "
                            "no real text does. If you trust it, decompress it first.",
                        )
                    if may_look_ahead and expanded > max(_SUSPECT, _EXPANSION_LIMIT * position):
                        # Decompressing alone reaches the limit far sooner than indexing would.
                        deque(self._read(looks_ahead=True), maxlen=0)
                        may_look_ahead = False
                    self.advance(0 if looks_ahead else position - done)
                    done = position
                    yield block
            except DAMAGE as error:
                if not compression:
                    raise
                raise self.error(
                    None,
                    f"the archive is truncated or corrupt after {expanded:,} bytes of its "
                    f"content ({error}). Download or compress it again.",
                ) from error

    def _as_utf8(self) -> Iterator[bytes]:
        first = self.opening
        encoding = self.encoding or self._detect(first)
        blocks = chain([first], self.raw_blocks)
        if codecs.lookup(encoding).name in ("ascii", "utf-8", "utf-8-sig"):
            yield from blocks
        else:
            yield from (text.encode() for text in self._decoded(blocks, encoding))

    def _detect(self, block: bytes) -> str:
        sample = block if len(block) < BLOCK else block.rsplit(b" ", 1)[0]  # whole characters
        among = None if block.startswith(b"<?xml") else likely_encodings(self.lang)
        encoding = chardet.detect(sample, max_bytes=BLOCK, include_encodings=among)["encoding"]
        if encoding is None:
            raise self._binary(block)
        if not encoding.lower().startswith(("ascii", "utf")):
            what = f"Files not in UTF-8, read as {encoding} (or give {option('encoding')})"
            self.remark(None, what)
        return encoding

    def _decoded(self, blocks: Iterator[bytes], encoding: str) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(encoding)()
        number = 1
        try:
            for block in blocks:
                yield (text := decoder.decode(block))
                number += text.count("\n")
            yield decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            raise self._undecodable(number, error) from error
        except UnicodeError as error:
            raise self.error(number, f"{error}. {_encoding_advice()}") from error

    def _undecodable(self, number: int, error: UnicodeDecodeError) -> InputError:
        number += error.object.count(b"\n", 0, error.start)
        return InputError(
            f"{self.file}, line {number}: byte 0x{error.object[error.start]:02X} cannot be read as "
            f"{error.encoding}. {_encoding_advice()}"
        )

    def _binary(self, block: bytes) -> InputError:
        line = block.count(b"\n", 0, block.find(0)) + 1
        clue = f" (line {line} has a NUL byte)" if 0 in block else ""
        return self.error(
            None,
            f"this is a binary file, not text{clue}. Export its text as UTF-8 or, if it is "
            "compressed, a workbook or Parquet, give it the extension that says so. If it is text "
            f"after all, remove any NUL bytes, or name its encoding with {option('encoding')}.",
        )


def open_sources(
    sources: Sequence[PathLike | File],
    encoding: str | None = None,
    format: str | None = None,
    wanted: Collection[str] = FORMATS,
    lang: str = "",
) -> Iterator[Source]:
    """Each file in turn, under one progress bar. Their remarks become notes at the end.

    `lang` says which encodings to expect.
    """
    _check_encoding(encoding)
    files = find_files(sources, format, wanted)
    sizes = [file.size for file in files if file.size is not None]
    remarks: Remarks = {}
    with progress("Reading", sum(sizes) if len(sizes) == len(files) else None) as advance:
        for file in files:
            source = Source(file, encoding, advance, remarks, lang)
            with closing(source.raw_blocks):
                yield source
    report(remarks)


def report(remarks: Remarks) -> None:
    for what, (count, first) in remarks.items():
        note(f"{what}: {count:,} ({'the first is ' if count > 1 else ''}{first}).")


def likely_encodings(lang: str) -> tuple[str, ...]:
    return *_UNICODE, *_CODE_PAGES.get(lang, _CODE_PAGES[""])


def _encoding_advice() -> str:
    return f"Save it as UTF-8, or name its encoding, as in {option('encoding', 'cp1252')}."


def _check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except LookupError as error:
        raise SettingError(
            f"There is no encoding {encoding!r}. "
            f"Give {option('encoding')} one such as utf-8 or cp1252."
        ) from error
