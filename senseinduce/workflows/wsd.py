"""Tagging text with WordNet's senses, with no corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from senseinduce.corpus.index import Index
from senseinduce.corpus.inputs import Inputs, check_keywords, each_input, open_index, open_inputs
from senseinduce.corpus.parsing import Parser
from senseinduce.disambiguation import DEFAULT, METHODS
from senseinduce.disambiguation.base import WsdMethod
from senseinduce.disambiguation.tagging import NOT_ENGLISH, NOT_IN_WORDNET, Disambiguator
from senseinduce.disambiguation.vote import vote
from senseinduce.io.frames import as_frame
from senseinduce.io.labelling import answer_of, write_answers
from senseinduce.io.outputs import Output
from senseinduce.io.records import Document, Usage
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import note, option
from senseinduce.senses.frames import tag_frame
from senseinduce.senses.sense import Tag
from senseinduce.senses.tagger import NOT_IN_TEXT
from senseinduce.wordnet import WordNet
from senseinduce.wordnet.database import open_wordnet
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.network import Network
from senseinduce.wordnet.reader import Reader
from senseinduce.workflows.tag import write_as_table


def wsd(
    inputs: Inputs,
    *,
    method: str | Iterable[str] = DEFAULT,
    measure: str | None = None,
    window: int | None = None,
    index: Index | PathLike | None = None,
    seed: int = 0,
    backoff: bool = True,
    parse: str | None = None,
    stop_words: Iterable[str] | None = None,
    wordnet: WordNet | PathLike | None = None,
    **reading: Any,
) -> Any:
    """Tag English text with WordNet's senses.

    Args:
        inputs: As for `tag`, but no index. In running text, every content word is tagged.
        method: The method's name, as `senseinduce wsd --help` lists them; or several, which vote.
        measure: The relatedness of synsets, for `senserelate` and `recursive-filtering`.
        window: How many content words to look at, counting the target.
        index: The corpus that `compounds` learns from; a parsed one for `selectional`.
        seed: The seed of `random`.
        backoff: Whether a word with no evidence takes its first sense, or else none.
        parse: A spaCy model that tags the text first.
        stop_words: Replaces the built-in list.
        wordnet: A database or its folder. Pass one `WordNet` to many calls, and it is opened once.
        **reading: How files are read: `text_field`, `encoding`, `format`.

    Returns:
        A stream of tags, whose `sense` is a sense key and whose `label` is its definition;
        for a data frame or a Series, a frame of its kind.
        Text in another language is left untagged, and refused if there is no other.

    >>> [tag.sense for tag in si.wsd(si.Document("A canoe.", "example"), wordnet=wordnet)]
    ['canoe%1:06:00::']
    """
    chosen = _methods(method, seed, {"measure": measure, "window": window, "index": index})
    corpus = None if index is None else open_index(index)
    database = open_wordnet(wordnet)
    parser = Parser(parse, "en") if parse else None

    def tags(given: Inputs) -> Iterator[Tag]:
        texts = _texts(given, reading)
        first = list(islice(texts, 1))  # a missing file is reported before the long work
        network = Network.of(database)
        reader = Reader(Lexicon.of(network), stop_words)
        voters = [each.prepare(network, corpus) for each in chosen]
        weigh = partial(vote, voters) if len(voters) > 1 else voters[0]
        tagger = Disambiguator(reader, weigh, backoff=backoff, parser=parser)
        yield from _reporting(tagger.tag(chain(first, texts)), tagger.foreign)

    check_keywords(reading)
    frame = as_frame(inputs, reading.get("text_field", "text"))
    return tag_frame(frame, tags) if frame else tags(each_input(inputs, **reading))


def _methods(names: str | Iterable[str], seed: int, options: dict[str, Any]) -> list[WsdMethod]:
    """Each method, with those of the options that it takes."""
    names = names.split(",") if isinstance(names, str) else list(names)
    kinds = [METHODS[name.strip()] for name in names or [""]]
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        if not any(kind.takes(name) for kind in kinds):
            takers = (option("method", other) for other in METHODS if METHODS[other].takes(name))
            raise SettingError(
                f"The method {','.join(names)} takes no {option(name)}. "
                f"Leave it out, or give {' or '.join(takers)}."
            )
    learners = [kind.name for kind in kinds if kind.needs_index]
    if given.pop("index", None) is None and learners:
        raise SettingError(
            f"The method {learners[0]} learns from a corpus: give {option('index')}."
        )
    given["seed"] = seed
    return [kind.configured({k: v for k, v in given.items() if kind.takes(k)}) for kind in kinds]


def write_senses(tags: Iterable[Tag], output: Output) -> None:
    """As `write_tags`, but a key file is in the all-words form: `id sense-key`."""
    if output.extension == ".key":
        answers = {str(n): {str(tag.id): answer_of(tag.sense)} for n, tag in enumerate(tags)}
        write_answers(answers, output, items=False)
    else:
        write_as_table(tags, output)


def _texts(inputs: Inputs, reading: dict[str, Any]) -> Iterator[Document | Usage]:
    for texts in open_inputs(inputs, **reading):
        if isinstance(texts, Index):
            raise InputError("This is an index, not text. Give the original files.")
        yield from texts


def _reporting(tags: Iterable[Tag], foreign: list[str]) -> Iterator[Tag]:
    """`foreign` fills with the documents that have foreign lines, as the tags are read."""
    reasons: Counter[str | None] = Counter()
    for tag in tags:
        reasons[tag.reason] += 1
        yield tag
    if foreign:
        which = foreign[0] + f" and {len(foreign) - 1:,} more" * (len(foreign) > 1)
        if not reasons:
            raise InputError(
                f"The text is not English ({which}), and WordNet covers English only. "
                f"For another language, `induce` senses with its {option('lang')}, then `tag`."
            )
        note(f"Lines left untagged because {NOT_ENGLISH}: in {which}.")
    elif not reasons:
        note("The input has no content word that is in WordNet, which covers English only.")
    for reason in filter(reasons.get, (NOT_IN_WORDNET, NOT_IN_TEXT, NOT_ENGLISH)):
        note(f"Left untagged because {reason}: {reasons[reason]:,} of {reasons.total():,} usages.")
