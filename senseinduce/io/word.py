"""Word: the body with its tables and text boxes, and then its notes."""

from collections.abc import Iterator
from typing import IO, Any
from zipfile import ZipFile

lazy from docx.opc.constants import RELATIONSHIP_TYPE
lazy from docx.oxml.parser import parse_xml
lazy from docx.package import Package

from senseinduce.io.extracted import Extracted, Unreadable, check_markup, check_password, described

UNPACKED_LIMIT = 10**9  # bytes, with its pictures
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # Word 97 wrote these, and a password still makes one
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_TEXT, _PARAGRAPH, _BOX = f"{_W}t", f"{_W}p", f"{_W}txbxContent"
_CHARACTERS = {f"{_W}{tag}": " " for tag in ("tab", "ptab", "sym")}
_CHARACTERS |= {f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-", _PARAGRAPH: "\0"}
# Tracked changes' old text, a reading aid, and the copy of a text box for old programs.
_UNSEEN = [f"{_W}del", f"{_W}moveFrom", f"{_W}rt", "{*}Fallback"]


def read_word(file: IO[bytes]) -> Extracted:
    if file.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE:
        raise Unreadable("it is encrypted, or an old .doc. Save it as .docx, with no password.")
    _check(file)
    try:
        package = Package.open(file)
    except SyntaxError as error:  # lxml's
        if "depth" in str(error):
            raise Unreadable("its elements are nested over 256 deep. Export it again.") from error
        raise
    main = package.main_document_part
    notes = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
    parts = [main, *(link.target_part for link in main.rels.values() if link.reltype in notes)]
    trees = (part.element if hasattr(part, "element") else parse_xml(part.blob) for part in parts)
    text = "\n\n".join(paragraph for tree in trees for paragraph in _paragraphs(tree))
    about = package.core_properties
    created = about.created and about.created.date().isoformat()
    return Extracted(text, described(about.title, about.author, created))


def _check(file: IO[bytes]) -> None:
    with ZipFile(file) as archive:
        check_password(archive)
        sizes = {member.filename: member.file_size for member in archive.infolist()}
    check_markup(sum(size for name, size in sizes.items() if name.endswith((".xml", ".rels"))))
    if sum(sizes.values()) > UNPACKED_LIMIT:
        raise Unreadable(
            f"unpacked, it is over the limit of {UNPACKED_LIMIT / 1e9:g} GB. "
            "Save it without its pictures."
        )


def _paragraphs(tree: Any) -> Iterator[str]:
    """python-docx's own `paragraphs` leave out tables, text boxes and tracked insertions."""
    for element in list(tree.iter(_UNSEEN)):
        element.clear()
    for flag in list(tree.iter(f"{_W}vanish")):
        run = flag.getparent().getparent()
        if run.tag == f"{_W}r" and flag.get(f"{_W}val") not in ("0", "false", "off"):
            run.clear()
    tree.extend(list(tree.iter(_BOX)))  # out of the sentences that they are anchored in
    pieces = (
        _CHARACTERS.get(each.tag) or each.text or "" for each in tree.iter(_TEXT, *_CHARACTERS)
    )
    return filter(None, map(str.strip, "".join(pieces).split("\0")))
