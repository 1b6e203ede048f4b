"""PDF: PDFium gives each page's lines and their places, and `typeset` makes prose of them.

Pages are read through PDFium's own functions, as the wrappers add a tenth to the time.
"""

import ctypes
import re
import unicodedata
from contextlib import closing
from pathlib import Path
from typing import IO, Any

lazy import pypdfium2
lazy import pypdfium2.raw as pdfium

from senseinduce.io.extracted import Extracted, Unreadable, described
from senseinduce.io.typeset import Line, running_text, upright

_BROKEN = "\ufffe"  # PDFium's mark for a hyphen at a line's end, in place of both
_CAPTION = 100  # characters; a page with a picture and no more than these may be a scan
_SCANNED = 0.2  # of the pages; fewer are covers and plates
_SAMPLE = 200  # characters, taken evenly
_ODD = re.compile("[\0-\b\v\f\x0e-\x1f\ufb00-\ufb06¨´](?:(?<=[¨´])[aeiouAEIOU]|(?<![¨´]))")
_ACCENTS = {"¨": "\u0308", "´": "\u0301"}


def read_pdf(file: Path | IO[bytes]) -> Extracted:
    with closing(_open(file)) as pdf:
        pages = [_page(pdf.raw, number) for number in range(len(pdf))]
        scans = sum(_is_scan(pdf, number, lines) for number, lines in enumerate(pages))
        metadata = described(*(_said(pdf, key) for key in ("Title", "Author", "CreationDate")))
    text, starts = running_text(pages)
    if scans and not text:
        raise Unreadable("it is scanned, and holds only pictures. Run OCR on it first.")
    if _is_garbled(text):
        raise Unreadable("its fonts do not say which letters they draw. Run OCR on it first.")
    remark = f"{scans:,} of its {len(pages):,} pages are pictures. If they are scans, run OCR."
    return Extracted(text, metadata, starts, remark * (scans > _SCANNED * len(pages)))


def _open(file: Path | IO[bytes]) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(file)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Unreadable("it is encrypted. Save a copy with no password.") from error
        raise Unreadable("it is broken, or not a PDF. Download or export it again.") from error


def _said(pdf: pypdfium2.PdfDocument, key: str) -> str:
    try:
        return str(pdf.get_metadata_value(key))
    except UnicodeError:  # the text is still worth having
        return ""


def _page(pdf: Any, number: int) -> list[Line]:
    if not (page := pdfium.FPDF_LoadPage(pdf, number)):
        raise Unreadable(f"page {number + 1} is broken. Download or export it again.")
    characters = pdfium.FPDFText_LoadPage(page)
    try:
        return _lines(characters)
    finally:
        pdfium.FPDFText_ClosePage(characters)
        pdfium.FPDF_ClosePage(page)


def _lines(characters: Any) -> list[Line]:
    if (count := pdfium.FPDFText_CountChars(characters)) <= 0:
        return []
    buffer = bytearray(4 * count + 2)
    units = ctypes.c_ushort.from_buffer(buffer)
    written = pdfium.FPDFText_GetText(characters, 0, count, units)
    text = buffer[: 2 * max(written - 1, 0)].decode("utf-16-le", "replace")
    is_aligned = len(text) == count  # else some were left out, or take two units
    is_odd = _ODD.search(text)
    locate, to_character = pdfium.FPDFText_GetCharOrigin, pdfium.FPDFText_GetCharIndexFromTextIndex
    x0, y0, x1, y1 = places = [ctypes.c_double() for _ in range(4)]
    at_x0, at_y0, at_x1, at_y1 = map(ctypes.pointer, places)
    lines, start = [], 0
    # Each row is as long as what it stands for, with its line end.
    for row in text.replace(_BROKEN, "-\n").replace("\r\n", "\r\r\n").split("\n"):
        size = len(row) if is_aligned else len(row.encode("utf-16-le")) // 2
        if words := row.strip():
            first = start + row.index(words[0])
            last = first + len(words) - 1
            if not is_aligned:
                last += size - len(row)
                first, last = to_character(characters, first), to_character(characters, last)
            locate(characters, first, at_x0, at_y0)
            locate(characters, last, at_x1, at_y1)
            if is_odd:
                words = _ODD.sub(_plain, words)
            lines.append((words, x0.value, y0.value, x1.value, y1.value))
        start += size
    return upright(lines)


def _plain(found: re.Match[str]) -> str:
    """Letters for a ligature, or for TeX's accent before its vowel; a mark for a nameless glyph."""
    first, rest = found[0][0], found[0][1:]
    if first < " ":
        return "\ufffd"
    return unicodedata.normalize("NFKC", rest + _ACCENTS.get(first, first))


def _is_scan(pdf: pypdfium2.PdfDocument, number: int, lines: list[Line]) -> bool:
    if len(lines) > 3 or sum(len(line.text) for line in lines) > _CAPTION:
        return False
    with closing(pdf[number]) as page:
        return any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))


def _is_garbled(text: str) -> bool:
    sample = text[:: len(text) // _SAMPLE + 1]
    nameless = sum(each == "\ufffd" or unicodedata.category(each) == "Co" for each in sample)
    return 4 * nameless > len(sample)
