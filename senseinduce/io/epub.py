"""EPUB: an archive of HTML chapters, with a package file that orders and describes them."""

import posixpath
from typing import IO, Any
from urllib.parse import unquote
from zipfile import ZipFile

lazy from lxml import etree

from senseinduce.io.extracted import Extracted, Unreadable, check_markup, check_password, described
from senseinduce.io.html import read_html

_ENCRYPTION = "META-INF/encryption.xml"  # most often it lists only fonts
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"


def read_epub(file: IO[bytes], lang: str = "") -> Extracted:
    with ZipFile(file) as archive:
        check_password(archive)
        path = _xml(archive, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        package = _xml(archive, path)
        chapters = _chapters(package, posixpath.dirname(path))
        members = set(archive.namelist())
        if _ENCRYPTION in members:
            locked = _xml(archive, _ENCRYPTION).iter("{*}CipherReference")
            if any(unquote(each.get("URI", "")) in chapters for each in locked):
                raise Unreadable("it is encrypted (DRM). Get a copy that is not.")
        present = [name for name in chapters if name in members]
        check_markup(sum(archive.getinfo(name).file_size for name in present))
        texts = [
            read_html(_content(archive, name), None, lang, is_chapter=True).text for name in present
        ]
    remark = f"{len(chapters) - len(present):,} of its {len(chapters):,} chapters are missing."
    text = "\n\n".join(filter(None, texts))
    return Extracted(text, _metadata(package), remark=remark * (present != chapters))


def _content(archive: ZipFile, name: str) -> bytes:
    """Without a size, `read` would unpack all there is before it looked at the declared one."""
    check_markup(size := archive.getinfo(name).file_size)
    with archive.open(name) as member:
        return member.read(size + 1)


def _xml(archive: ZipFile, name: str) -> Any:
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    return etree.fromstring(_content(archive, name).lstrip(), parser)


def _chapters(package: Any, folder: str) -> list[str]:
    """In reading order, each once, and without the table of contents."""
    paths = {
        item.get("id"): posixpath.join(folder, unquote(item.get("href").partition("#")[0]))
        for item in package.iterfind(".//{*}item[@href]")
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "")
    }
    spine = (paths.get(each.get("idref")) for each in package.iter("{*}itemref"))
    return list(dict.fromkeys(posixpath.normpath(path) for path in spine if path))


def _metadata(package: Any) -> dict[str, str]:
    titles, authors, dates = (
        [each.text for each in package.iter(_DUBLIN_CORE + name) if each.text]
        for name in ("title", "creator", "date")
    )
    return described(titles[0] if titles else "", "; ".join(authors), min(dates, default=""))
