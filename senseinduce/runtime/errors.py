"""The errors that a user can mend. Each message gives the place, the cause and the way out."""


class SenseinduceError(Exception):
    """The base of every error that we raise on purpose.

    >>> try:
    ...     senses["heron"]
    ... except si.SenseinduceError as error:
    ...     print(type(error).__name__)
    UnknownWordError
    """


class InputError(SenseinduceError):
    """A corpus, table or other file that cannot be read as it is."""


class StoreError(SenseinduceError):
    """An index, inventory or output that is missing, damaged, foreign or not writable."""


class SettingError(SenseinduceError, ValueError):
    """An option outside its range, or options that contradict each other."""


class ModelError(SettingError):
    """A language model that cannot be had, is damaged, or cannot read the text."""


class UnknownWordError(SenseinduceError, KeyError):
    """A word that the corpus or the inventory does not hold."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would quote the message
