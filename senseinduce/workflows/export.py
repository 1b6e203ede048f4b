"""An inventory as a dictionary."""

from collections.abc import Iterable

from senseinduce.io.given import as_words
from senseinduce.io.outputs import DICTIONARIES, Output
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.senses.dictionary import check_format, write_dictionary
from senseinduce.senses.inventory import Inventory, as_inventory


def export(
    senses: Inventory | PathLike,
    path: PathLike,
    words: str | Iterable[str] | None = None,
    *,
    format: str = "tei",
    examples: int = 3,
    title: str | None = None,
    license: str | None = None,
    replace: bool = False,
) -> None:
    """Write words as dictionary entries, in XML.

    Args:
        senses: An inventory, or its folder.
        path: The file, or `-` for standard output.
        words: Those to write; by default all, in alphabetical order.
        format: `tei` for TEI Lex-0, `dmlex` for DMLex, or `lmf` for WN-LMF.
        examples: How many a sense gets if none was chosen for it.
        title, license: The dictionary's.
        replace: Whether to write over a file that we did not make, or that has changed since.

    >>> from pathlib import Path
    >>> si.export(senses, path := Path("bass.xml"), "bass", format="dmlex")
    >>> "<headword>bass</headword>" in path.read_text("utf-8")
    True
    """
    check_format(format)
    if examples < 0:
        raise SettingError(f"The number of examples is {examples}; it must be 0 or more.")
    output, inventory = Output(path, DICTIONARIES, replace=replace), as_inventory(senses)
    named = [] if words is None else [inventory[word].name for word in as_words(words)]
    names = dict.fromkeys(named or sorted(inventory, key=str.casefold))
    with output.stream() as file:
        write_dictionary(
            file, inventory, names, format, examples=examples, title=title, license=license
        )
