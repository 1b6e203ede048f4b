"""Counts of senses as features, for scikit-learn."""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from senseinduce.corpus.index import Corpus, Index
from senseinduce.corpus.language import Language
from senseinduce.io.frames import as_frame
from senseinduce.io.given import is_collection
from senseinduce.io.memory import Table, of_strings, wrong_type
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.files import PathLike
from senseinduce.senses.inventory import Inventory, as_inventory
from senseinduce.workflows.counts import count_senses, sense_ids
from senseinduce.workflows.induce import induce, induce_all


class SenseVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn transformer from texts to counts of senses.

    `fit` induces senses from its texts alone, so no test fold leaks into them. It takes a list, an
    array or a Series of strings, or a data frame. A fitted one can be pickled, and stands alone.

    Args:
        words: Those whose senses to count. By default, all of `inventory`, or `limit` words.
        inventory: Senses that are induced already, or their folder. `fit` then learns nothing.
        limit: How many of the commonest content words to induce, where none are named.
        method: As for `induce`. The default needs no model, and is quick to fit for every fold.
        senses, seed, background, lang, settings: As for `induce`.
        threshold: An occurrence is counted only from this confidence up.
        text_field: The column that holds the text, in a frame that has several.
        sparse: Whether to give a SciPy `csr_array`, and not a NumPy array.

    Attributes:
        inventory_: The senses, once it is fitted.

    >>> vectorizer = si.SenseVectorizer("bass", inventory=senses)
    >>> vectorizer.fit_transform(["We caught a bass in the lake.", None]).sum(axis=1).tolist()
    [1, 0]
    >>> vectorizer.get_feature_names_out()[0]
    'bass#1'
    """

    def __init__(
        self,
        words: str | Iterable[str] | None = None,
        *,
        inventory: Inventory | PathLike | None = None,
        limit: int = 100,
        method: str = "usage-graph",
        senses: int | None = None,
        seed: int = 0,
        background: Index | Corpus | None = None,
        lang: str | Language | None = None,
        settings: Mapping[str, Any] | None = None,
        threshold: float = 0.0,
        text_field: str = "text",
        sparse: bool = False,
    ) -> None:
        self.words, self.inventory, self.limit = words, inventory, limit
        self.method, self.senses, self.seed = method, senses, seed
        self.background, self.lang, self.settings = background, lang, settings
        self.threshold, self.text_field, self.sparse = threshold, text_field, sparse

    def fit(self, X: Any, y: object = None) -> Self:
        """Induce the senses from the texts `X`, unless there is an `inventory`. `y` is not used."""
        texts = self._table(X)
        if self.inventory is None:
            found = self._induced(texts)
        else:
            found = as_inventory(self.inventory)
            if self.words is not None:
                found = found.only(word.name for word in found.choose(self.words))
        sense_ids(found)  # refuses where there would be no feature
        self.inventory_ = found.detached()
        return self

    def transform(self, X: Any) -> Any:
        """Return a row of counts for each text of `X`, with a column for each sense."""
        check_is_fitted(self)
        counts = count_senses(self.inventory_, [self._table(X)], self.threshold)
        return counts.matrix if self.sparse else counts.dense()

    def fit_transform(self, X: Any, y: object = None) -> Any:
        """`fit` and then `transform`, also of texts that can be read only once."""
        texts = self._table(X)
        return self.fit(texts).transform(X if as_frame(X) else texts)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Return the senses' ids."""
        check_is_fitted(self)
        return np.array(sense_ids(self.inventory_), object)

    def _induced(self, texts: Table) -> Inventory:
        names = "method", "senses", "seed", "background", "lang", "settings"
        options = {name: getattr(self, name) for name in names}
        documents = (text for text in texts.numbered_texts() if not text.text.isspace())
        if self.words is not None:
            return induce(documents, self.words, **options)
        with tempfile.TemporaryDirectory(prefix="senseinduce-") as scratch:
            path = Path(scratch, "senses")
            return induce_all(documents, path, limit=self.limit, **options).detached()

    def _table(self, X: Any) -> Table:
        if table := X if isinstance(X, Table) else as_frame(X, self.text_field):
            return table
        if isinstance(X, str) or not is_collection(X):
            raise wrong_type("`X`", X, "a list, an array or a Series of strings, or a data frame")
        is_column = isinstance(X, np.ndarray) and X.shape[1:] == (1,)
        return of_strings(list(X[:, 0] if is_column else X))

    def __getstate__(self) -> dict[str, Any]:
        """Without what would have to open a folder when it is unpickled."""
        state = dict(super().__getstate__())
        if isinstance(self.inventory, Inventory):
            state["inventory"] = self.inventory.detached()
        if isinstance(self.background, Index) and self.background.store:
            state["background"] = self.background.store.path
        return state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = False
        return tags
