"""What the readers of PDF, Word, HTML and EPUB return, and what they share."""

import re
from typing import NamedTuple
from zipfile import ZipFile

MARKUP_LIMIT = 100 * 10**6  # bytes of one document's HTML or XML, which is held as a tree
_DATE = re.compile(
    r"(?:D:)?([12]\d{3})(?:[-/]?(0[1-9]|1[0-2])(?:[-/]?([0-3]\d))?)?(?=$|[T ]|\d{4})"
)
# What programs write where the author wrote nothing.
_PLACEHOLDER = re.compile(
    r"\(?(un(titled( document)?|known|specified)|anonymous|word document|python-docx|none)\)?"
    r"|microsoft word - .*|.*\.(docx?|dvi|indd|pdf|qxd|tex)|0101-01-01.*|\[family given\]",
    re.I,
)


class Extracted(NamedTuple):
    text: str  # with a blank line between paragraphs
    metadata: dict[str, str]
    pages: tuple[int, ...] = ()  # where each starts in the text
    remark: str = ""  # what the user should know about it


class Unreadable(Exception):
    """Why a file is passed over, and the way out."""


def described(title: str | None, author: str | None, date: str | None) -> dict[str, str]:
    """The fields that a file fills in. A timestamp becomes a date.

    >>> described(" Of  Bass ", "Unknown", "D:19900412081107-06'00'")
    {'title': 'Of Bass', 'date': '1990-04-12'}
    """
    given = {"title": title, "author": author, "date": date}
    tidy = {name: " ".join(value.split()) for name, value in given.items() if value}
    fields = {
        name: value for name, value in tidy.items() if value and not _PLACEHOLDER.fullmatch(value)
    }
    if stamp := _DATE.match(fields.get("date", "")):
        fields["date"] = "-".join(filter(None, stamp.groups()))
    return fields


def check_markup(size: int) -> None:
    if size > MARKUP_LIMIT:
        raise Unreadable(
            f"its markup is over the limit of {MARKUP_LIMIT / 1e6:g} MB. "
            "Split it, or save it as plain text."
        )


def check_password(archive: ZipFile) -> None:
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise Unreadable("it is encrypted. Save a copy with no password.")
