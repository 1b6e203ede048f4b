"""PDF, Word, HTML and EPUB files, read on every core. One that cannot be read is passed over."""

import io
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import IO, NamedTuple

from senseinduce.io.extracted import Extracted, Unreadable, check_markup
from senseinduce.io.files import DOCUMENT_FORMATS, UNKNOWN, File, extensions, find_files, format_by
from senseinduce.io.plain import in_pieces
from senseinduce.io.records import Document
from senseinduce.io.source import RECORD_LIMIT, Source, open_sources
from senseinduce.runtime.errors import InputError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.isolation import MEMORY_LIMIT, isolated_map
from senseinduce.runtime.reporting import note
lazy from senseinduce.io.epub import read_epub
lazy from senseinduce.io.html import read_html
lazy from senseinduce.io.pdf import read_pdf
lazy from senseinduce.io.word import read_word

_SECONDS = 10  # of processor time for a file, and as many again for each of its megabytes
_NAMES = {"pdf": "a PDF", "docx": "a Word document", "html": "HTML", "epub": "an EPUB"}
_EMPTY = "it holds no text."
_EXHAUSTED = (
    f"its reader crashed, or went over the limit of {MEMORY_LIMIT / 1e9:g} GB of memory, or of "
    f"{_SECONDS} seconds and {_SECONDS} more a megabyte. Split it, or export it again."
)

type _Outcome = Extracted | str  # or why there is none


class _Task(NamedTuple):
    file: File
    piped: bytes | None = None  # what a worker could not open for itself

    def size(self) -> int:
        return self.file.size or len(self.piped or b"")

    def seconds(self) -> float:
        return _SECONDS * (1 + self.size() / 1e6)


def open_files(
    sources: Sequence[PathLike | File],
    encoding: str | None,
    format: str | None,
    on_unread: Callable[[File], None] = lambda file: None,
    lang: str = "",
) -> Iterator[Source | Document]:
    """In order, the document in each file of these four formats, and any other file unread."""
    files = find_files(sources, format)
    ahead = [_Task(f) for f in files if f.format in DOCUMENT_FORMATS and f.size is not None]
    read, unread = partial(_outcome, encoding, lang), 0
    with closing(_outcomes(ahead, read)) as outcomes:
        for source in open_sources(files, encoding, lang=lang):
            file = source.file
            if file.size is None and file.format == UNKNOWN:
                file = file._replace(format=format_by(source.opening))
            if file.format not in DOCUMENT_FORMATS:
                yield source
                continue
            if file.size is None:
                (outcome,) = _outcomes([_Task(file, _whole(source))], read)
            else:
                outcome = next(outcomes)
                source.advance(file.size)
            if isinstance(outcome, Extracted):
                yield from _pieces(file, outcome)
                continue
            on_unread(file)
            if (unread := unread + 1) == len(files):
                raise InputError(f"{file}: {outcome}" + " No file could be read." * (unread > 1))
            if outcome == _EMPTY and file.format == "html":  # a site has frames and redirects
                source.remark(None, "HTML files with no text, passed over")
            else:
                note(f"Passed over {file}: {outcome}")


def _pieces(file: File, extracted: Extracted) -> Iterator[Document]:
    if extracted.remark:
        note(f"{file}: {extracted.remark}")
    for piece in in_pieces([extracted.text], file.name, {"file": file.name} | extracted.metadata):
        yield replace(piece, pages=extracted.pages)


def _outcomes(tasks: list[_Task], read: Callable[[_Task], _Outcome]) -> Generator[_Outcome]:
    with closing(isolated_map(read, tasks, _Task.size, _Task.seconds)) as results:
        for result in results:
            yield _EXHAUSTED if result is None else result


def _outcome(encoding: str | None, lang: str, task: _Task) -> _Outcome:
    try:
        extracted = _extract(task, encoding, lang)
    except Unreadable as reason:
        return str(reason)
    except InputError as error:
        return str(error).removeprefix(f"{task.file}: ")
    except (PermissionError, FileNotFoundError) as error:
        return f"{error.strerror}. Check the path and its permissions."
    except MemoryError:
        return _EXHAUSTED
    except ImportError:
        raise
    except Exception as error:  # damage comes out of these libraries as errors of every kind
        cause, name = str(error).partition("\n")[0][:100], _NAMES[task.file.format]
        return f"it is broken, or not {name} ({cause}). Download or export it again."
    return extracted if extracted.text else _EMPTY


def _extract(task: _Task, encoding: str | None, lang: str) -> Extracted:
    format = task.file.format
    if format == "html":
        check_markup(task.size())
    with _open(task) as file:
        if format == "html":
            return read_html(file.read(), encoding, lang)
        if format == "pdf":  # by its path, PDFium reads it with no calls back
            return read_pdf(file if isinstance(file, io.BytesIO) else task.file.path or file)
        return read_word(file) if format == "docx" else read_epub(file, lang)


def _open(task: _Task) -> IO[bytes]:
    if task.piped is not None:
        return io.BytesIO(task.piped)
    if (path := task.file.path) and not extensions(path)[1]:
        return path.open("rb")
    return io.BytesIO(_whole(Source(task.file, None, lambda amount: None, {})))


def _whole(source: Source) -> bytes:
    """A file that is compressed or piped, in which a reader could not seek."""
    content = io.BytesIO()
    with closing(source.raw_blocks) as blocks:
        for block in chain([source.opening], blocks):
            content.write(block)
            if content.tell() > RECORD_LIMIT:
                raise source.error(
                    None,
                    f"compressed or piped, a document has a limit of {RECORD_LIMIT / 1e6:g} MB. "
                    "Give it as a plain file.",
                )
    return content.getvalue()
