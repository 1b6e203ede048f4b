"""The errors that a user can mend. Each message gives the place, the cause and the way out."""

from senseinduce.runtime.reporting import option
from senseinduce.runtime.terminal import escaped

_SHOWN_PROBLEMS = 10


class SenseinduceError(Exception):
    """The base of every error that we raise on purpose.

    >>> try:
    ...     senses["heron"]
    ... except si.SenseinduceError as error:
    ...     print(type(error).__name__)
    UnknownWordError
    """

    def __str__(self) -> str:
        return escaped(" ".join(map(str, self.args)))  # KeyError's own would quote the message


class InputError(SenseinduceError):
    """A corpus, table or other file that cannot be read as it is."""


class InputTypeError(InputError, TypeError):
    """An argument of a type that cannot be read at all."""


class StoreError(SenseinduceError):
    """An index, inventory or output that is missing, damaged, foreign or not writable."""


class LossError(StoreError):
    """Writing would lose work that a store holds."""

    def __init__(self, loss: str, remedy: str) -> None:
        super().__init__(loss, remedy)
        self.loss = loss
        replacing = option("replace", True)
        self._ways = f"{remedy}, choose another output path, or drop all it holds with {replacing}."

    def __str__(self) -> str:
        return escaped(f"{self.loss} {self._ways}")


class SettingError(SenseinduceError, ValueError):
    """An option outside its range, or options that contradict each other."""


class ModelError(SettingError):
    """A language model that cannot be had, is damaged, or cannot read the text."""


class UnknownWordError(SenseinduceError, KeyError):
    """A word that the corpus or the inventory does not hold."""


def some_of(problems: list[str], count: int) -> list[str]:
    """The first few of so many problems, and a line for the rest."""
    rest = count - _SHOWN_PROBLEMS
    return problems[:_SHOWN_PROBLEMS] + [f"... and {rest:,} more."] * (rest > 0)


def refuse(problems: list[str], advice: str = "") -> None:
    """Name all the faulty rows at once, so that one pass can mend them."""
    if problems:
        lines = some_of(problems, len(problems))
        raise InputError("\n".join([*lines, f"Nothing was changed. {advice}".strip()]))
