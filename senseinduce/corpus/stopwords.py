"""Stop words, and the check that a text is in the language that it is said to be in."""

import re
from collections.abc import Callable

import numpy as np
lazy import stopwordsiso

from senseinduce.corpus.language import Language
from senseinduce.corpus.scanner import hash_words
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import InputError
from senseinduce.runtime.reporting import option

# Function words only: the usual English lists also hold line, interest and bill.
_ENGLISH = """
    a about above across after again against all almost along already also although always am among
    an and another any anyone anything are around as at be because been before behind being below
    beside besides between beyond both but by can can't cannot could couldn't d did didn't do does
    doesn't doing don't down during each either else enough etc even ever every everyone everything
    few for from had hadn't has hasn't have haven't having he he'd her here hers herself him himself
    his how however i i'd i'll i'm i've if in instead into is isn't it it'll its itself just least
    less ll m many may me might more most much must my myself n't neither never no nobody none nor
    not nothing now of off often on once one only onto or other others our ours ourselves out over
    own per perhaps quite rather re s same several shall she she'd should shouldn't since so some
    somebody someone something sometimes still such t than that the their theirs them themselves
    then there therefore these they they'd they'll they're they've this those though through
    throughout thus to too toward towards under unless until up upon us ve very via was wasn't we
    we'd we'll we're we've were weren't what whatever when whenever where whereas whether which
    while who whom whose why will with within without won't would wouldn't yet you you'd you'll
    you're you've your yours yourself
"""
_LIST_CODES = {"nb": "no", "nn": "no", "hbs": "hr", "bs": "hr"}
_FUNCTION_WORD_RANK = 200  # published lists hold content words too, but those are rarer than this
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_IDEOGRAPH = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_KANA = re.compile("[\u3040-\u30ff]")
_MOST_SHARE = 0.07  # of one word, so that a frequent *bank* does not make a text Malay
_CHECKED_FORMS = 5000
_FEWEST_CHECKED = 50


def listed_stop_words(code: str) -> set[str]:
    if code == "en":
        return set(_ENGLISH.split())
    return set(stopwordsiso.stopwords(_LIST_CODES.get(code, code)))


def mark_stop_words(hashes: Array, language: Language) -> Array:
    """Which of a corpus's lemmas, hashed and commonest first, are stop words."""

    def among(words: set[str]) -> Array:
        cased = {word.capitalize() for word in words if language.keep_case}
        listed = np.sort(hash_words(["", *words, *cased]))
        return np.asarray(listed[np.searchsorted(listed[:-1], hashes)] == hashes)

    if language.stop_words is not None:
        return among({*language.stop_words, *language.lemmatise(list(language.stop_words))})
    listed = listed_stop_words(language.code)
    if language.code == "en":
        return among(listed)
    is_common = np.arange(len(hashes)) < _FUNCTION_WORD_RANK
    return among(listed) & is_common | among({word for word in listed if len(word) < 3})


def check_language(
    form: Callable[[int], str], counts: Array, language: Language, source: str, is_annotated: bool
) -> None:
    """Refuse text that would give nonsense: unsegmented, or plainly in another language."""
    total = counts.sum()
    common = np.argpartition(-counts, min(_CHECKED_FORMS, len(counts)) - 1)[:_CHECKED_FORMS]
    seen = [(form(entry).lower(), int(counts[entry])) for entry in common]
    letters = sum(len(form) * count for form, count in seen)
    unspaced = [(form, count) for form, count in seen if _UNSPACED.search(form)]
    if 2 * sum(len(form) * count for form, count in unspaced) > letters and not is_annotated:
        length = np.average([len(form) for form, _ in unspaced], weights=[n for _, n in unspaced])
        is_ideographic = bool(_IDEOGRAPH.search(unspaced[0][0]))
        if is_ideographic and length > 3.5 and language.is_current and not language.is_segmented:
            code = "ja" if any(_KANA.search(form) for form, _ in unspaced) else "zh"
            raise InputError(
                f"{source} is in a script that puts no spaces between words. "
                f"Pass {option('lang', code)}, and it is split into words for you."
            )
        if length > (3.5 if is_ideographic and not language.is_segmented else 9):
            raise InputError(
                f"{source} is in a script that puts no spaces between words, such as Thai. "
                "Split it into words first (PyThaiNLP does that for Thai), "
                f"join them with spaces, and run this again with its {option('lang')}."
            )
    if total < _FEWEST_CHECKED or not language.has_lemmatiser:
        return

    def share(code: str) -> float:
        listed = listed_stop_words(code)
        counts = (count for form, count in seen if form in listed and len(form) > 1)
        return sum(min(count / int(total), _MOST_SHARE) for count in counts)

    stated = share(language.code) if listed_stop_words(language.code) else 1.0
    if stated > 0.2:
        return
    best, likeliest = max((share(code), code) for code in stopwordsiso.langs())
    latin = sum(count for form, count in seen if form[:1] < "\u0250") / sum(n for _, n in seen)
    if best > max(0.18, 3 * stated):
        advice = f"It looks like {likeliest!r}: pass {option('lang', likeliest)}"
    elif latin < 0.3 and max(listed_stop_words(language.code), default="\u0250") < "\u0250":
        advice = f"It is in another script: pass its code as {option('lang')}"
    else:
        return
    raise InputError(
        f"{source} does not seem to be in the language {language.code!r}. "
        f"{advice}, or {option('lang', 'und')} to work on forms without lemmas."
    )
