"""What the model is shown: a usage's line as word pieces, with a mask in an aside to the word."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tokenizers import Tokenizer

from senseinduce.corpus.concordance import Example, lines_of
from senseinduce.corpus.contexts import Contexts
from senseinduce.corpus.language import Language

OR = {"de": "oder", "en": "or", "es": "o", "fr": "ou", "it": "o", "nl": "of", "pl": "lub"}
OR |= {"pt": "ou", "ru": "или", "uk": "або"}
_MORE_OR = {"zh": "或", "cs": "nebo"} | dict.fromkeys(["da", "nb", "nn", "no", "sv"], "eller")
_LONGEST_WORD = 20  # pieces
_SHORT = 5  # words; a sentence with fewer is read with its neighbours
_WORD = re.compile(r"\w+")


class Prompt(NamedTuple):
    pieces: list[int]
    start: int  # where the word begins
    stop: int  # where it ends, and the aside begins
    mask: int
    resume: int  # where the aside ends


def aside_in(language: Language) -> str:
    """Brackets leave the word its grammar: `draw ( or [MASK] ) up` is still `draw up`."""
    return " ".join(filter(None, [" (", (OR | _MORE_OR).get(language.code), "{} )"]))


def prompts(
    tokenizer: Tokenizer, usages: Sequence[Example], aside: str, reach: int, *, lends: bool = True
) -> list[Prompt]:
    """With `reach` pieces on each side. A short side `lends` the rest to the other."""
    specials = tokenizer.get_added_tokens_decoder().items()
    mask = next(piece for piece, token in specials if "mask" in token.content.lower())
    opening, closing = tokenizer.encode("").ids
    before, after = (
        tokenizer.encode(text.rstrip(), add_special_tokens=False).ids for text in aside.split("{}")
    )
    made = []
    for usage in usages:
        encoded = tokenizer.encode(usage.text, add_special_tokens=False)
        pieces, spans = encoded.ids, encoded.offsets
        first = sum(end <= usage.start for _, end in spans)
        stop = sum(start < usage.end for start, _ in spans)
        taken = min(first, max(reach, lends * (2 * reach - len(pieces[stop:]))))
        left = [opening, *pieces[first - taken : first]]
        word = pieces[first:stop][:_LONGEST_WORD] or [mask]
        right = [*pieces[stop:][: 2 * reach - taken if lends else reach], closing]
        head = left + word + before
        whole = [*head, mask, *after, *right]
        made.append(Prompt(whole, len(left), len(left + word), len(head), len(whole) - len(right)))
    return made


def sentences(contexts: Contexts) -> list[Example]:
    """Each usage's own sentence, so that another sense in the next one cannot sway it."""
    index, found = contexts.index, contexts.occurrences
    own = list(lines_of(index, found, fewest=0))
    for row, line in enumerate(own):
        if len(line.text.split()) < _SHORT:
            [own[row]] = lines_of(index, found[row : row + 1])
    return [respelled(line, index.text_language) for line in own]


def respelled(line: Example, language: Language) -> Example:
    """Where the user has given the word its lemma, the model sees that in place of its forms.

    So an old spelling is read as the modern word, and a pseudo-word keeps its secret.
    """
    [form] = language.normalise([" ".join(line.text[line.start : line.end].split())])
    if not (lemma := language.lemmas.get(form)):
        return line

    def respell(word: re.Match[str]) -> str:
        is_its_form = language.lemmas.get(language.normalise_text(word[0])) == lemma
        return lemma if is_its_form else word[0]

    left, right = (_WORD.sub(respell, x) for x in (line.text[: line.start], line.text[line.end :]))
    return replace(line, text=left + lemma + right, start=len(left), end=len(left) + len(lemma))
