"""Senses from translations: another language often has a word for each sense.

Nancy Ide, Tomaž Erjavec and Dan Tufiş (2001). Automatic sense tagging using parallel corpora.
Proceedings of the 6th Natural Language Processing Pacific Rim Symposium, Tokyo, 83-89.
Ido Dagan and Alon Itai (1994). Word sense disambiguation using a second language monolingual
corpus. Computational Linguistics 20, 563-596.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, islice
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components
lazy from scipy.stats import binom

from senseinduce.corpus.bitext import Bitext, translated_words
from senseinduce.corpus.contexts import Contexts
from senseinduce.corpus.stopwords import listed_stop_words
from senseinduce.graphs.trees import average_link, cut
from senseinduce.methods.base import Job, Method, UsageMethod
from senseinduce.methods.shared.describe import LABEL_WORDS, Induced
from senseinduce.models.encoders.translated import TranslatedEncoder, first_translations, is_part
from senseinduce.models.scorers.unsupervised import Softmax
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import option
from senseinduce.runtime.settings import setting
from senseinduce.vectors.algebra import unit

_MOST_TRANSLATIONS = 30
_FEWEST = 2  # usages of a translation
_CHANCE = 0.01  # that any word would be in so many of the word's sentences by luck
_LIFT = 2  # luck is allowed this many times a word's usual rate, as topics raise rates too
_PRIOR, _RARE = 50, 0.002  # so many imagined sentences hold a content word at this rate
_RIVALRY = 0.7  # the target may go with it this much less often than another word does
_NAMING = 0.15  # a translation this common, against its sense's commonest, is in the label
_CONCENTRATION = 20.0
_DECISIVE = 60.0  # the logit of a translation, which no context can outweigh


@dataclass(frozen=True, kw_only=True)
class Translations(UsageMethod):
    """Usages with one translation are a cluster, and clusters with like contexts are a sense.

    As in Ide, Erjavec and Tufiş, translations part the senses. As in Dagan and Itai, the context
    then chooses among the translations, and so tags text that has none.
    """

    name = "translations"

    field: str = setting("translation", "the field that holds each text's translation")
    lang: str = setting("auto", "the code of the translations' language")
    model: str = setting("auto", "a name on the hub, or a folder; auto goes by the language")
    merge: float = setting(0.75, "translations whose contexts part less well are one sense", 0, 2)
    min_share: float = setting(0.03, "a sense with a smaller share joins its nearest", 0, 0.5)

    @classmethod
    def like(cls, method: Method, field: str, settings: Mapping[str, Any]) -> Translations:
        """One that sees contexts as `method` does."""
        if not isinstance(method, UsageMethod):
            raise SettingError(
                f"{method.name} does not group usages, so it cannot take {option('translations')}. "
                f"Leave out the method, or give {option('method', 'usage-graph')}."
            )
        shared = {"encoder": method.encoder, "sample": method.sample, "field": field}
        return cls.configured({**shared, **settings})

    def induce(self, job: Job) -> Induced:
        contexts, bitext = job.contexts, Bitext.of(job.index, self.field, self.lang)
        bags = translated_words(job.index, contexts.occurrences, self.field, bitext.language)
        words = aligned(job, bags, bitext)
        inner = self.fit_encoder(job, contexts)
        vectors = inner.encode(contexts, job.space).features

        found = first_translations(bags, words)
        # A compound parts contexts by its other half, not by sense: Kapital, Kapitalmarkt.
        kin = [[is_part(word, other) for other in words] for word in words]
        clusters = (
            connected_components(np.array(kin))[1] if words else np.zeros(0, int)
        )  # [translation]
        joins = np.equal.outer(np.arange(clusters.max(initial=0) + 1), clusters)
        members = joins @ np.equal.outer(np.arange(len(words)), found)  # [cluster, usage]
        notes: tuple[str, ...] = ()
        if not words:
            members[:] = True
            notes = (f"No word of {self.field!r} translates it, so its usages make one sense.",)
        groups, merges = self._senses(members, vectors, job.senses)

        inner, sums = inner.projected(members.astype(np.float32) @ vectors, contexts)
        by_context = Softmax.around(unit(sums), members.sum(axis=1), _CONCENTRATION)
        weights = np.hstack([np.float16(_DECISIVE) * joins, by_context.weights])
        encoder = TranslatedEncoder.of(self.field, bitext.language.code, words, inner)
        labels = {
            cluster: _label([words[at] for at in np.flatnonzero(groups[clusters] == group)], bags)
            for cluster, group in enumerate(groups.tolist())
        }
        scorer = replace(by_context, weights=weights)
        return Induced(encoder, scorer, groups, merges, notes=notes, labels=labels)

    def _senses(self, members: Array, vectors: Array, count: int | None) -> tuple[Array, Array]:
        """Each cluster's sense, and the tree that merges them."""
        sizes, parting = members.sum(axis=1), separations(members, vectors)
        # Unlike translations are unlike senses until enough contexts show otherwise.
        error = np.sqrt((1 / sizes[:, None] + 1 / sizes) / 12)  # the standard one, at chance
        merges = average_link(1 - (parting.clip(0.5) + 2 * error), sizes)

        def dissolve_small(groups: Array) -> Array:
            totals = np.bincount(groups, sizes)
            stays = (totals >= min(self.min_share * sizes.sum(), totals.max()))[groups]
            return np.where(stays, groups, groups[np.where(stays, parting, np.inf).argmin(axis=1)])

        return cut(merges, count, self.merge, regroup=dissolve_small), merges


def _label(words: list[str], bags: list[dict[str, str]]) -> str:
    """The commonest of these translations, each as it is most often written."""
    spellings = [Counter(bag[word] for bag in bags if word in bag) for word in words]
    spellings.sort(key=Counter.total, reverse=True)
    shown = (each for each in spellings if each.total() >= _NAMING * spellings[0].total())
    return ", ".join(each.most_common(1)[0][0] for each in islice(shown, LABEL_WORDS))


def aligned(job: Job, bags: list[dict[str, str]], bitext: Bitext) -> list[str]:
    """The word's translations. Each in turn is the least likely to be there by chance.

    It takes its sentences out of the search, so that their other words are not taken for more.
    Short stop words come last: *daß* follows many a verb, and translates none.
    """
    ids = (job.index.vocabulary.word_id(word) for word in job.target.words)
    has_target = bitext.holding([id for id in ids if id is not None])  # [pair]
    others = int(np.count_nonzero(~has_target))
    stops = listed_stop_words(bitext.language.code)

    @cache
    def usual_rate(word: str) -> float:
        """Where the target is not. A table of one word has only the prior to go by."""
        elsewhere = int(np.count_nonzero(~has_target[bitext.pairs_with(word)]))
        expected = _PRIOR * (0.5 if word in stops else _RARE)
        return max((elsewhere + expected) / (others + _PRIOR), elsewhere / max(others, 1))

    words: list[str] = []
    refused: set[str] = set()
    left = [row for row, bag in enumerate(bags) if bag]
    while len(words) < _MOST_TRANSLATIONS:
        counts = Counter(word for row in left for word in bags[row].keys() - refused)
        common = [word for word, count in counts.items() if count >= _FEWEST]
        rates = np.minimum([_LIFT * usual_rate(word) for word in common], 1)
        chances = binom.logsf([counts[word] - 1 for word in common], len(left), rates)
        bar = np.log(_CHANCE / max(len(common), 1))
        for *_, word in sorted(
            (word in stops and len(word) < 5, chance, -counts[word], word)
            for word, chance in zip(common, chances.tolist(), strict=True)
            if chance < bar
        ):
            rows = np.array([row for row in left if word in bags[row]])
            if _is_explained(bitext, word, has_target, job.contexts[rows]):
                words.append(word)
                left = np.setdiff1d(left, rows).tolist()
                break
            refused.add(word)
        else:
            break
    return words


def _is_explained(bitext: Bitext, word: str, has_target: Array, contexts: Contexts) -> bool:
    """Whether most of these usages hold no other word that accounts for it better than the target.

    *Fluss* is common beside *bank*, but goes with *river* both more often and more closely.
    """
    pairs, words = bitext.pairs_with(word), contexts.ids
    together = np.bincount(bitext.sources[pairs].indices, minlength=len(bitext.counts))[words]
    ours, rate = has_target[pairs].sum(), len(pairs) / max(len(has_target), 1)

    def closeness(both: Array, total: Array) -> Array:
        return np.asarray((both - rate * total) / np.sqrt(np.maximum(total, 1)))

    is_rival = contexts.index.vocabulary.is_content[words] & (_RIVALRY * together > ours)
    is_rival &= closeness(together, bitext.counts[words]) > closeness(ours, has_target.sum())
    return bool(ours and contexts.per_token(is_rival).any(axis=1).mean() <= 0.5)


def separations(members: Array, vectors: Array) -> Array:
    """[cluster, cluster] how well contexts part the two: 0.5 is chance, and 1 is perfect.

    It is the chance that a usage of the one leans more to it than a usage of the other does: the
    area under the ROC curve. A usage has no part in its own cluster's mean.
    """
    sums = vectors @ (members.astype(np.float32) @ vectors).T  # [usage, cluster]
    selves = members.T * (vectors * vectors).sum(axis=1, keepdims=True)
    likeness = (sums - selves) / np.maximum(members.sum(axis=1) - members.T, 1)
    areas = np.full((len(members),) * 2, 0.5)
    for a, b in combinations(range(len(members)), 2):
        leans = likeness[:, a] - likeness[:, b]
        below = np.sort(leans[members[b]]).searchsorted(leans[members[a]])
        areas[a, b] = areas[b, a] = below.mean() / members[b].sum()
    return areas
