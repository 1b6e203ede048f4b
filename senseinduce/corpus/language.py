"""How spellings become lemmas. These settings travel with every index and inventory."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, ClassVar

lazy from simplemma.strategies import DefaultStrategy
lazy from simplemma.strategies.dictionaries.dictionary_factory import (
    DEFAULT_DICTIONARY_FACTORY,
    SUPPORTED_LANGUAGES,
)

from senseinduce.corpus import english
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import option
from senseinduce.runtime.schema import Schema

type _LookUp = Callable[[str], str | None]

_ELIDING = {"ca", "fr", "it", "oc", "tr"}  # an apostrophe joins two words: l'eau, Ankara'da
_LEMMATISER_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs"}
_SEGMENTED = {"ja", "zh"}
_CAPITALISING_NOUNS = {"de", "lb"}
_RULES = 2
# Spellings that a language's writers use as one, each with the one that is kept.
_POINTS = "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670]"
_VARIANTS = {
    "ar": {_POINTS: ""},
    "ca": {"(?<=[lL])[•‧∙.](?=[lL])": "·"},
    "de": {f"{plain}\u0364": umlaut for plain, umlaut in zip("aouAOU", "äöüÄÖÜ", strict=True)},
    "fa": {_POINTS: "", "ي": "ی", "ك": "ک"},
    "he": {_POINTS: "", "״": '"'},
    "ro": {"ş": "ș", "ţ": "ț", "Ş": "Ș", "Ţ": "Ț"},
    "ru": {"ё": "е", "Ё": "Е"},
}
ENTITY = re.compile(r"&(?:amp;)*(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]{2,8}\d{0,2});")
_STRESS_MARK = re.compile("[\u0300\u0301](?<=[\u0400-\u04ff].)")


@dataclass(frozen=True, kw_only=True)
class Language:
    """How spellings become lemmas. Make one with `Language.of`.

    Attributes:
        code, keep_case, lemmas, stop_words: The arguments of `of`, normalised.
        rules: The edition of our rules for reading. What is stored keeps the one it was made with.

    >>> si.Language.of("en").lemmatise(["cranes", "geese"])
    ['crane', 'goose']
    """

    schema: ClassVar = Schema("code keep_case lemmas stop_words rules")

    code: str = "en"
    keep_case: bool = False
    lemmas: Mapping[str, str] = field(default_factory=dict)
    stop_words: tuple[str, ...] | None = None
    rules: int = field(default=_RULES, compare=False)

    @classmethod
    def of(
        cls,
        lang: str = "en",
        keep_case: bool = False,
        lemmas: Mapping[str, str] | None = None,
        stop_words: Iterable[str] | None = None,
    ) -> Language:
        """Return the settings that a user gives, with their words normalised.

        Args:
            lang: An ISO 639 code, or `und` to work on forms in any language.
            keep_case: Whether Apple stays apart from apple.
            lemmas: From form to lemma; overrules the lemmatiser.
            stop_words: Replace the built-in list.

        >>> si.Language.of("pt-BR").code
        'pt'
        """
        code = re.split("[-_]", lang.strip().lower())[0]
        if not re.fullmatch("[a-z]{2,3}", code):
            raise SettingError(
                f"{lang!r} is not a language code. Give one such as en, de or ru, "
                "or und to work on forms in any language."
            )
        normalise = cls(code=code, keep_case=keep_case).normalise
        pairs = lemmas or {}
        return cls(
            code=code,
            keep_case=keep_case,
            lemmas=dict(zip(normalise(pairs), normalise(pairs.values()), strict=True)),
            stop_words=None if stop_words is None else tuple(sorted(normalise(stop_words))),
        )

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Language:
        language = cls(**cls.schema.load({"rules": 1, **saved}))
        listed = language.stop_words
        return language if listed is None else replace(language, stop_words=tuple(listed))

    @property
    def is_current(self) -> bool:
        """Release 0.1.0 knew no addresses, variants, capitals, segmenters or sources' words."""
        return self.rules >= _RULES

    @property
    def is_segmented(self) -> bool:
        return self.is_current and self.code in _SEGMENTED

    @property
    def reads_case(self) -> bool:
        """Whether capitals, which forms lose, have a say in lemmas. English has its own list."""
        is_folded = self.is_current and not self.keep_case
        return is_folded and self.code != "en" and self.has_lemmatiser

    @property
    def capitalises_nouns(self) -> bool:
        return self.code in _CAPITALISING_NOUNS and self.reads_case

    def finds_words_of(self, other: Language) -> bool:
        """Whether our edition of the rules finds the ordinary words that another's found."""
        revised = self.code in {*_SEGMENTED, *_CAPITALISING_NOUNS, *_VARIANTS}
        return self.rules == other.rules or not revised

    @property
    def elides(self) -> bool:
        return self.code in _ELIDING

    @property
    def has_lemmatiser(self) -> bool:
        return self._lemmatiser_code in SUPPORTED_LANGUAGES

    @property
    def _lemmatiser_code(self) -> str:
        return _LEMMATISER_CODES.get(self.code, self.code)

    def check_matches(self, other: Language, its_name: str, our_name: str) -> None:
        """Refuse to mix text whose words would not be the same strings."""
        if (other.code, other.keep_case) != (self.code, self.keep_case):
            theirs, ours = (
                option("lang", x.code) + f" {option('keep_case', True)}" * x.keep_case
                for x in (other, self)
            )
            raise SettingError(
                f"{its_name} has {theirs}, but {our_name} has {ours}. "
                "Make both with the same options."
            )

    def normalise(self, spellings: Iterable[str]) -> list[str]:
        """Each spelling's form."""
        return self.normalise_text("\n".join([*spellings, ""])).split("\n")[:-1]

    def normalise_text(self, text: str) -> str:
        """One way to write accents, ligatures, apostrophes and, unless it is kept, case."""
        if "&" in text and self.is_current:
            text = ENTITY.sub(_letter, text)
        text = self._respelled(unicodedata.normalize("NFKC", text))
        for old, new in (("’", "'"), ("ʼ", "'"), ("\u00ad", ""), ("\u2060", "")):
            text = text.replace(old, new)
        if "\u0301" in text or "\u0300" in text:
            text = _STRESS_MARK.sub("", text)
        if not self.keep_case:
            if self.code in ("tr", "az"):
                text = text.replace("I", "ı")
            text = text.replace("İ", "i").lower()
        return text

    def _respelled(self, text: str) -> str:
        if self.is_current:
            for variant, kept in _VARIANTS.get(self.code, {}).items():
                text = re.sub(variant, kept, text)
        return text

    def lemmatise(self, forms: list[str]) -> list[str]:
        """Each form's lemma; a form that nobody knows is its own."""
        lemmas = forms
        if self.has_lemmatiser:
            look_up = _lemmatiser(self._lemmatiser_code)
            if self.keep_case:
                lemmas = [
                    _cased_like(form, look_up(form) or look_up(form.lower())) for form in forms
                ]
            else:
                lemmas = [lemma.lower() if (lemma := look_up(form)) else form for form in forms]
            if self.code in _VARIANTS and forms:
                lemmas = self._respelled("\n".join(lemmas)).split("\n")
        return list(map(self.lemmas.get, forms, lemmas, strict=True)) if self.lemmas else lemmas

    @property
    def cased_lemma(self) -> _LookUp:
        """From a spelling, normalised but for its case, to the lemma that it has in mid-sentence.

        That is None where its case is no help.
        """
        read = _by_noun if self.capitalises_nouns else _by_name
        code = self._lemmatiser_code
        return partial(read, DEFAULT_DICTIONARY_FACTORY.get_dictionary(code).get, _lemmatiser(code))

    def lemma_of(self, word: str) -> str:
        """Return the lemma of `word` as a user types it: with its capital, if it is a German noun.

        >>> si.Language.of("en").lemma_of("Geese")
        'goose'
        """
        [form] = self.normalise([word])
        if self.capitalises_nouns and word.istitle() and form not in self.lemmas:
            return self.normalise_text(self.cased_lemma(form.capitalize()) or form)
        return self.lemmatise([form])[0]

    @property
    def second_lemmas(self) -> Mapping[str, str]:
        """Forms with a lemma besides the one that they are filed under, as *leaves* has *leaf*."""
        return english.SECOND_LEMMAS if self.code == "en" else {}

    def second_forms(self, lemma: str) -> tuple[str, ...]:
        return tuple(form for form, second in self.second_lemmas.items() if second == lemma)

    def knows(self, spelling: str) -> bool:
        """Whether the lemmatiser's dictionary has it, as it is, as a name or in lower case."""
        if not self.has_lemmatiser:
            return False
        dictionary = DEFAULT_DICTIONARY_FACTORY.get_dictionary(self._lemmatiser_code)
        form = unicodedata.normalize("NFKC", spelling)
        return any(map(dictionary.get, (form, form.lower(), form.capitalize())))

    def is_headword(self, form: str) -> bool:
        """Whether `form` is a lemma in its own right, as *saw* is, though it is a form of *see*."""
        return form in self.lemmas.values() or (
            self.has_lemmatiser and form in _headwords(self._lemmatiser_code)
        )


def code_of(lang: str | Language | None) -> str:
    """The code of a user's `lang`, if they gave one."""
    return lang.code if isinstance(lang, Language) else Language.of(lang).code if lang else ""


def _letter(entity: re.Match[str]) -> str:
    """What an entity inside a word stands for."""
    meant = html.unescape(entity[0].replace("amp;", ""))
    return meant if meant.isalpha() or meant in ("'", "’", "\u00ad") else entity[0]


def _by_noun(entry: _LookUp, guess: _LookUp, spelling: str) -> str | None:
    """*Fragen* is a form of *Frage*, and *macht* no form of *Macht*."""
    if spelling[0].isupper():
        lemma = guess(spelling) or spelling
        is_reformed = "ß" in lemma and entry(lemma.replace("ß", "ss")) == lemma
        return lemma.replace("ß", "ss") if is_reformed else lemma  # it has both Fluß and Fluss
    noun = spelling.capitalize()
    is_mistakable = entry(noun) == noun and entry(f"{spelling}e") != spelling  # as weiß is not
    return entry(spelling) if is_mistakable else None


def _by_name(entry: _LookUp, guess: _LookUp, spelling: str) -> str | None:
    lemma = entry(spelling) if spelling[0].isupper() else None
    return lemma if lemma and lemma[0].isupper() and entry(spelling.lower()) else None


def _cased_like(form: str, lemma: str | None) -> str:
    """Apples is a form of Apple, apples of apple."""
    if not lemma:
        return form
    if form.isupper() and len(form) > 1:
        return lemma.upper()
    return (lemma[0].upper() if form[0].isupper() else lemma[0].lower()) + lemma[1:]


@cache
def _lemmatiser(code: str) -> _LookUp:
    if code == "en":
        # English inflects so little that guessing changes 0.4% of forms, at ten times the cost.
        return partial(english.lemma, DEFAULT_DICTIONARY_FACTORY.get_dictionary(code))
    strategy, entry = DefaultStrategy(), DEFAULT_DICTIONARY_FACTORY.get_dictionary(code).get
    # The strategy would find the same entry, at three times the cost.
    return lambda form: (form.isalpha() and entry(form)) or strategy.get_lemma(form, code)


@cache
def _headwords(code: str) -> frozenset[str]:
    lemmas = set(DEFAULT_DICTIONARY_FACTORY.get_dictionary(code).values())
    return frozenset(lemmas | {lemma.lower() for lemma in lemmas})
