"""Scorers turn features into a weight for each fine cluster."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from senseinduce.runtime.arrays import Array
from senseinduce.runtime.schema import Schema


class Scorer(ABC):
    """A frozen dataclass of arrays, which an inventory stores under the names in `schema`."""

    schema: ClassVar[Schema]
    gives_probabilities: ClassVar[bool] = True

    @abstractmethod
    def score(self, features: Array) -> Array:
        """[usage, cluster] weights of 0 or more. A row depends on no other row."""

    @abstractmethod
    def directions(self, features: Array, contrasts: Array) -> Array:
        """[usage, feature] what speaks for the clusters that are positive in `contrasts`."""

    def confidence(self, totals: Array) -> Array:
        """From 0 to 1, given each sense's total weight."""
        return np.asarray(totals.max(axis=1) / np.maximum(totals.sum(axis=1), 1e-30))

    def coarsened(self) -> Scorer:
        """Nearly the same scorer, in fewer bytes when it is saved."""
        return self
