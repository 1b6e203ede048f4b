"""Words as dictionary entries, in TEI Lex-0, DMLex XML and WN-LMF."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO
from xml.etree.ElementTree import Element, SubElement

from senseinduce.corpus.concordance import Example
from senseinduce.io.writing import xml_document
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import printable
from senseinduce.senses.display import support_of
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.sense import Sense
from senseinduce.senses.word import Word

_TITLE = "Word senses"
_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
_NOT_IN_AN_ID = re.compile("[^A-Za-z0-9.À-ÖØ-öø-ÿА-я]")  # letters that every validator knows
_CAPITALISED = 0.9  # of the examples, for the headword to have a capital
_LMF_DTD = "http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd"


@dataclass(frozen=True)
class _Dictionary:
    words: Iterator[Word]
    language: str
    title: str
    license: str
    origin: str  # a sentence on how the senses were found
    most_examples: int

    def examples(self, sense: Sense) -> list[Example]:
        """Those that the user chose, or else our best."""
        distinct = {printable(line.text): line for line in sense.chosen or sense.examples}
        return list(distinct.values())[: None if sense.chosen else self.most_examples]


def write_dictionary(
    file: IO[bytes],
    inventory: Inventory,
    names: Iterable[str],
    format: str,
    *,
    examples: int = 3,
    title: str | None = None,
    license: str | None = None,
) -> None:
    """An entry for each of the words that are named."""
    check_format(format)
    names = list(names)
    methods = inventory.found_by(names) or ", ".join(inventory.methods(names))
    dictionary = _Dictionary(
        words=map(inventory.__getitem__, names),
        language=inventory.language.code,
        title=printable(title or "").strip() or _TITLE,
        license=printable(license or "").strip(),
        origin=f"Senses induced from a corpus by senseinduce{f' ({methods})' * bool(methods)}.",
        most_examples=examples,
    )
    file.write(FORMATS[format](dictionary))


def check_format(format: str) -> None:
    if format not in FORMATS:
        raise SettingError(f"There is no format {format!r}. The formats are: {', '.join(FORMATS)}.")


def _tei(dictionary: _Dictionary) -> bytes:
    root = Element("TEI", xmlns="http://www.tei-c.org/ns/1.0", type="lex-0")
    header = _add(root, "teiHeader")
    file = _add(header, "fileDesc")
    _add(file, "titleStmt/title", dictionary.title)
    publication = _add(file, "publicationStmt")
    _add(publication, "publisher")
    if dictionary.license:
        _add(publication, "availability/licence", dictionary.license)
    else:
        _add(_add(publication, "availability", status="unknown"), "p")
    _add(_add(file, "sourceDesc/listBibl", type="corpora"), "bibl", dictionary.origin)
    _add(header, "profileDesc/langUsage/language", role="objectLanguage", ident=dictionary.language)
    body = _add(root, "text/body")
    for word in dictionary.words:
        entry = _add(body, "entry", **{"xml:id": _id(word), "xml:lang": dictionary.language})
        for number, form in enumerate(_spellings(word)):
            _add(_add(entry, "form", type="inflected" if number else "lemma"), "orth", form)
        if pos := _PARTS_OF_SPEECH.get(word.target.pos):
            _add(entry, "gramGrp/gram", pos, type="pos")
        _tei_senses(dictionary, word, entry, None, "")
    return xml_document(root, mixed={"quote"})


def _tei_senses(
    dictionary: _Dictionary, word: Word, holder: Element, parent: str | None, prefix: str
) -> None:
    for number, sense in enumerate((s for s in word.senses if s.parent == parent), 1):
        element = _add(holder, "sense", **{"xml:id": _id(word, sense.id)}, n=f"{prefix}{number}")
        _add(element, "usg", sense.label, type="hint")
        _add(element, "usg", f"{sense.share:.1%}", type="frequency")
        if sense.definition:
            _add(element, "def", sense.definition)
        if sense.note:
            _add(element, "note", sense.note)
        for line in dictionary.examples(sense):
            citation = _add(element, "cit", type="example")
            _mark(_add(citation, "quote"), line, "ref", type="oRef")
            if source := _source(line):
                _add(citation, "bibl", source)
        if match := sense.wordnet:
            reference = _add(element, "xr", type="related", subtype="wordnet")
            _add(reference, "ref", match.key, type="sense")
            _add(reference, "note", support_of(sense, match))
        _tei_senses(dictionary, word, element, sense.id, f"{prefix}{number}.")


def _dmlex(dictionary: _Dictionary) -> bytes:
    """DMLex lists all senses flat, and ties subsenses to their parents by relations."""
    root = Element("lexicographicResource", xmlns="http://docs.oasis-open.org/lexidma/ns/dmlex-1.0")
    root.attrib |= {"title": dictionary.title, "langCode": dictionary.language}
    subsenses = []
    for word in dictionary.words:
        headword, *forms = _spellings(word)
        entry = _add(root, "entry", id=_id(word))
        _add(entry, "headword", headword)
        if pos := _PARTS_OF_SPEECH.get(word.target.pos):
            _add(entry, "partOfSpeech", tag=pos)
        for form in forms:
            _add(entry, "inflectedForm/text", form)
        labels = Counter(sense.label for sense in word.senses)
        for sense, _ in word.in_order():
            element = _add(entry, "sense", id=_id(word, sense.id))
            # No two senses of an entry may have one indicator.
            _add(element, "indicator", sense.label + f" ({sense.id})" * (labels[sense.label] > 1))
            if sense.definition:
                _add(element, "definition/text", sense.definition)
            if sense.note not in ("", sense.definition):
                _add(_add(element, "definition", definitionType="note"), "text", sense.note)
            for line in dictionary.examples(sense):
                example = _add(element, "example", sourceElaboration=_source(line))
                _mark(_add(example, "text"), line, "headwordMarker")
            if sense.parent:
                subsenses.append((_id(word, sense.parent), _id(word, sense.id)))
    _add(_add(root, "definitionTypeTag", tag="note"), "description", "The editor's note")
    for parent, subsense in subsenses:
        relation = _add(root, "relation", type="subsensing")
        _add(relation, "member", ref=parent, role="supersense")
        _add(relation, "member", ref=subsense, role="subsense")
    kind = _add(root, "relationType", type="subsensing", scopeRestriction="sameEntry")
    _add(kind, "memberType", role="supersense", type="sense", min="1", max="1", hint="none")
    _add(kind, "memberType", role="subsense", type="sense", min="1", max="1", hint="embed")
    return xml_document(root, mixed={"text"})


def _lmf(dictionary: _Dictionary) -> bytes:
    """Each sense has a synset of its own."""
    root = Element("LexicalResource", {"xmlns:dc": "https://globalwordnet.github.io/schemas/dc/"})
    name = re.sub(r"[^a-z0-9]+", "-", f"senses {dictionary.title.lower()}").strip("-")
    lexicon = SubElement(root, "Lexicon", id=name, label=dictionary.title)
    lexicon.attrib |= {"language": dictionary.language, "email": "", "license": dictionary.license}
    lexicon.attrib |= {"version": "1", "dc:description": dictionary.origin}
    synsets = Element("Lexicon")  # they follow all the entries
    for word in dictionary.words:
        headword, *forms = _spellings(word)
        pos = word.target.pos or "u"
        entry = _add(lexicon, "LexicalEntry", id=_id(word))
        _add(entry, "Lemma", writtenForm=headword, partOfSpeech=pos)
        for form in forms:
            _add(entry, "Form", writtenForm=form)
        for sense, _ in word.in_order():
            id = _id(word, sense.id)
            element = _add(entry, "Sense", id=id, synset=f"{id}-s", note=sense.note)
            for line in dictionary.examples(sense):
                _add(element, "Example", printable(line.text), **{"dc:source": _source(line)})
            _add(element, "Count", str(round(sense.share * word.count)))
            synset = SubElement(synsets, "Synset", id=f"{id}-s", ili="", partOfSpeech=pos)
            synset.attrib |= {"members": id, "dc:title": sense.label}
            if sense.wordnet:
                synset.set("dc:relation", sense.wordnet.key)
            if sense.definition:
                _add(synset, "Definition", sense.definition)
            if sense.parent:
                link = {"target": f"{_id(word, sense.parent)}-s", "dc:type": "subsense_of"}
                _add(synset, "SynsetRelation", relType="other", **link)
    lexicon.extend(synsets)
    return xml_document(root, doctype=f'<!DOCTYPE LexicalResource SYSTEM "{_LMF_DTD}">')


FORMATS: dict[str, Callable[[_Dictionary], bytes]] = {"tei": _tei, "dmlex": _dmlex, "lmf": _lmf}


def _add(parent: Element, path: str, text: str = "", /, **attributes: str) -> Element:
    """New elements, each inside the last. The innermost has the text and attributes, if any."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib |= {name: value for name, value in attributes.items() if value}
    return parent


def _mark(element: Element, line: Example, tag: str, **attributes: str) -> None:
    """Fill the element with the line, whose word is in an element of its own."""
    element.text = printable(line.text[: line.start])
    word = _add(element, tag, printable(line.text[line.start : line.end]), **attributes)
    word.tail = printable(line.text[line.end :])


def _source(line: Example) -> str:
    return printable("".join(line.source)).strip()


def _id(word: Word, sense: str = "") -> str:
    """`bass#2` is `w-bass-2`. What an id cannot hold becomes its code between underscores."""
    name = _NOT_IN_AN_ID.sub(lambda found: f"_{ord(found[0]):x}_", word.name)
    return f"w-{name}" + f"-{sense.rpartition('#')[2]}" * bool(sense)


def _spellings(word: Word) -> list[str]:
    """The headword, then its other forms. Lemmas have no capitals, so the examples lend theirs."""
    lines = [line for sense in word.senses for line in sense.examples]
    inside = [x.text[x.start : x.end] for x in lines if any(map(str.isalnum, x.text[: x.start]))]
    forms = list(dict.fromkeys([word.lemma, *word.forms]))
    if sum(not each.islower() for each in inside) <= _CAPITALISED * len(inside):
        return forms
    usual = {
        printable(each).lower(): printable(each) for each, _ in Counter(inside).most_common()[::-1]
    }
    return list(dict.fromkeys(usual.get(form, form[:1].upper() + form[1:]) for form in forms))
