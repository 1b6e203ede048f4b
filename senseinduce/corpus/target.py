"""What a user means by a word."""

from collections.abc import Container
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    """A word or phrase to find: every form of `words`, or else exactly `forms`."""

    lemma: str
    pos: str = ""
    words: tuple[str, ...] = ()  # the lemma of each of its tokens
    forms: tuple[str, ...] | None = None

    @property
    def name(self) -> str:
        return f"{self.lemma}.{self.pos}" if self.pos else self.lemma

    @property
    def is_split(self) -> bool:
        """Whether we make other tokens of what a treebank may hold as one: e-mail, New York."""
        return self.words not in ((), (self.lemma,))

    def may_be_among(self, seen: Container[str]) -> bool:
        """Whether a text with these forms and lemmas could hold it."""
        spellings = [self.words] if self.forms is None else map(str.split, self.forms)
        if any(whole in seen for whole in self.forms or [self.lemma]):
            return True
        return any(all(part in seen for part in spelling) for spelling in spellings)
