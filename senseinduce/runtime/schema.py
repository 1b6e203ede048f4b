"""The names under which a record is stored, which outlive the names in the code."""

from collections.abc import Mapping, Sequence
from typing import Any


class Schema:
    """Stored names, each with the attribute that holds it today.

    A stored name never changes. When an attribute is renamed, say so as `stored="attribute"`.
    A name that an older store lacks is left to the record's default.

    >>> Schema("lemma", pos="part_of_speech").load({"lemma": "bass", "pos": "n"})
    {'lemma': 'bass', 'part_of_speech': 'n'}
    """

    def __init__(self, names: str = "", /, **renamed: str) -> None:
        self.attributes = {name: name for name in names.split()} | renamed

    def dump(self, record: object) -> dict[str, Any]:
        """The record's values, by their stored names."""
        return {name: getattr(record, attribute) for name, attribute in self.attributes.items()}

    def load(self, stored: Mapping[str, Any]) -> dict[str, Any]:
        """Stored values, by their attributes."""
        pairs = self.attributes.items()
        return {attribute: stored[name] for name, attribute in pairs if name in stored}

    def load_row(self, row: Sequence[Any]) -> dict[str, Any]:
        """Likewise, from values that were stored in the schema's order."""
        return dict(zip(self.attributes.values(), row, strict=False))
