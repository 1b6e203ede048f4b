"""What a method is: a function from a text to a weight for each candidate sense."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from importlib import import_module
from inspect import signature
from typing import Any, NamedTuple

import numpy as np

from senseinduce.disambiguation import METHODS
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError
from senseinduce.wordnet.text import Text

WIDEST = 201  # content words in a window


class Ballot:
    """A row for each word in an ambiguous target's window, with each of the target's senses."""

    def __init__(self, text: Text, targets: Array, others: Array) -> None:
        self.targets, self.others = targets, others  # [pair]
        self.pairs, self.candidates = text.candidates(targets)  # [row]
        self.voters = others[self.pairs]  # [row]
        self.synsets = text.synsets[self.candidates]  # [row]
        self._size = len(text.senses)

    def total(self, votes: Array) -> Array:
        """[candidate] the sum of its rows' votes."""
        return np.bincount(self.candidates, votes, self._size).astype(float)

    def count(self, votes: Array) -> Weights:
        return Weights(self.total(votes), self, votes)


class Weights(NamedTuple):
    weights: Array  # [candidate] from 0 up; all 0 for a word with no evidence
    ballot: Ballot | None = None  # with the votes, where a method can say which words decided
    votes: Array | None = None


class Method(ABC):
    """A subclass is made from the whole network, and its own settings as keywords."""

    @abstractmethod
    def weigh(self, text: Text) -> Weights: ...


def method_class(name: str, settings: Mapping[str, Any]) -> Any:
    """The class of a method that takes these settings."""
    if name not in METHODS:
        raise SettingError(f"wsd has no method {name!r}. The methods are: {', '.join(METHODS)}.")
    for setting in settings:
        if not _takes(name, setting):
            takers = ", ".join(other for other in METHODS if _takes(other, setting))
            raise SettingError(
                f"The method {name} takes no --{setting}. Leave it out, or give --method {takers}."
            )
    if not 2 <= settings.get("window", WIDEST) <= WIDEST:
        raise SettingError(
            f"The window is {settings['window']}; it counts the target, and must be from 2 to "
            f"{WIDEST} words."
        )
    return _load(name)


def _takes(name: str, setting: str) -> bool:
    return setting in signature(_load(name)).parameters


def _load(name: str) -> Any:
    module, _, attribute = METHODS[name].partition(".")
    return getattr(import_module(f"{__package__}.{module}"), attribute)
