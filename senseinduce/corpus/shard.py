"""A shard: some documents as integers, complete in itself."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any, ClassVar

import numpy as np
import orjson
import zstandard

from senseinduce.corpus import scanner
from senseinduce.corpus.hyphens import broken_words, intern_whole, joined
from senseinduce.corpus.language import Language
from senseinduce.corpus.layout import LINKING_WORDS, part_lines
from senseinduce.corpus.repeats import Repeat
from senseinduce.corpus.scanner import PUNCTUATION, SENTENCE, SPARE
from senseinduce.io.records import Document, Token, word_class
from senseinduce.runtime.arrays import Array, Arrays, offsets, pack_words, unpack_words
from senseinduce.runtime.kernel import kernel
from senseinduce.runtime.schema import Schema

BLOCK = 2048  # tokens to a block of compressed text; offsets come from scanning a block again
_TITLES = frozenset(
    "Mr Mrs Ms Dr Prof St Sr Jr Mt Gen Col Capt Lt Rev Hr Fr Mme Mlle Sra Nr vs cf bzw".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Shard:
    """Tokens are ids of the shard's own entries: a spelling, then any lemma and part of speech."""

    schema: ClassVar = Schema(
        "entries tokens gaps postings posting_bounds document_bounds document_origins records "
        "record_bounds text block_bounds block_characters elides heads relations relation_names "
        "joins repeats page_starts page_bounds"
    )

    entries: Array  # packed strings, their fields split by tabs
    tokens: Array  # [token] its entry
    gaps: Array  # [token] what precedes it; this holds the sentence and paragraph bounds
    postings: Array  # tokens' positions, grouped by entry
    posting_bounds: Array
    document_bounds: Array  # [document + 1] its first token
    document_origins: Array  # [document, 2] its first character in the shard, and in its source
    records: Array  # each document's id and metadata, as JSON
    record_bounds: Array
    text: Array  # compressed blocks
    block_bounds: Array
    block_characters: Array  # [block] its first character in the shard
    elides: Array  # one flag, for the scanner
    heads: Array = field(default_factory=lambda: np.empty(0, np.int32))  # [token], -1 for none
    relations: Array = field(default_factory=lambda: np.empty(0, np.uint16))  # [token]
    relation_names: Array = field(default_factory=lambda: pack_words([]))
    # The broken words, each once for every part that a scan finds after its first.
    joins: Array = field(default_factory=lambda: np.empty(0, np.int64))
    # The documents whose text is counted under another id.
    repeats: Array = field(default_factory=lambda: np.empty(0, np.int64))
    # Where each document's pages start in its source. Both are empty if none has pages.
    page_starts: Array = field(default_factory=lambda: np.empty(0, np.int64))
    page_bounds: Array = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def of(cls, documents: Sequence[Document], language: Language) -> Shard:
        classes = scanner.character_classes()
        texts = [document.text for document in documents]
        encoded = [text.encode("utf-8", "replace") for text in texts]
        document_bytes = offsets(np.fromiter(map(len, encoded), np.int64) + 1)
        text = np.frombuffer(b"\n".join([*encoded, SPARE]), np.uint8)
        del encoded

        starts, ends = scanner.scan(text, classes, language.elides)
        bounds = np.searchsorted(starts, document_bytes.astype(np.uint32))
        broken = broken_words(text, starts, ends, language, bounds)
        tokens, entries = intern_whole(text, starts, ends, broken)
        starts, ends = joined(starts, ends, broken)
        bounds -= np.searchsorted(broken, bounds)
        abbreviated, linking = _short_words(entries)
        gaps, lined = scanner.classify_gaps(
            text, starts, ends, bounds, tokens, abbreviated, classes
        )
        spans = np.column_stack([document_bytes[lined], document_bytes[lined + 1]])
        part_lines(text, spans.astype(np.uint32), starts, ends, tokens, linking, gaps)
        origins = offsets(np.fromiter(map(len, texts), np.int64) + 1)[:-1]
        arrays: Arrays = {"entries": entries, "tokens": tokens, "gaps": gaps}
        if any(map(attrgetter("tokens"), documents)):
            places = scanner.to_characters(text, starts), scanner.to_characters(text, ends)
            arrays = annotate(documents, origins, *places, **arrays)
        if any(map(attrgetter("pages"), documents)):
            arrays["page_starts"] = np.array([start for d in documents for start in d.pages])
            arrays["page_bounds"] = offsets([len(document.pages) for document in documents])
        postings, posting_bounds = _invert(arrays["tokens"])

        cuts = np.concatenate([[0], starts[BLOCK::BLOCK], [document_bytes[-1]]]).astype(np.uint32)
        blocks = _compress([text[a:b].data for a, b in pairwise(cuts.tolist())])
        return cls(
            **arrays,
            postings=postings,
            posting_bounds=posting_bounds,
            document_bounds=bounds,
            document_origins=np.column_stack([origins, [d.offset for d in documents]]),
            **pack_records(map(attrgetter("id", "metadata"), documents)),
            text=np.frombuffer(b"".join(blocks), np.uint8),
            block_bounds=offsets([len(block) for block in blocks]),
            block_characters=scanner.to_characters(text, cuts),
            elides=np.array([language.elides]),
            joins=broken - np.arange(len(broken)),
            repeats=np.flatnonzero([type(document) is Repeat for document in documents]),
        )

    @property
    def documents(self) -> int:
        return len(self.document_origins)

    def tally(self) -> tuple[Array, Array]:
        """Its packed entries and their counts, which outlive its mapping."""
        return self.entries.copy(), np.diff(self.counted().posting_bounds)

    def counted(self) -> Shard:
        """Its tokens without those of `repeats`. It is for counting: positions are not ours."""
        if not len(self.repeats):
            return self
        is_repeat = np.isin(np.arange(self.documents), self.repeats)
        is_kept = np.repeat(~is_repeat, np.diff(self.document_bounds))
        tokens, heads, relations = self.tokens[is_kept], self.heads, self.relations
        if len(heads):
            moved = np.append(is_kept.cumsum() - 1, -1).astype(heads.dtype)
            heads, relations = moved[heads[is_kept]], relations[is_kept]
        counts = np.bincount(tokens, minlength=len(self.posting_bounds) - 1)
        arrays = {"gaps": self.gaps[is_kept], "posting_bounds": offsets(counts)}
        return replace(self, tokens=tokens, heads=heads, relations=relations, **arrays)

    def texts(self) -> Iterator[Document]:
        """Its documents, or their pieces, as they were given but for their annotation."""
        text = self.read(0, max(len(self.tokens) - 1, 0)).text
        starts, offsets = self.document_origins.T.tolist()
        for number, (start, end) in enumerate(pairwise([*starts, len(text)])):
            yield Document(text[start : end - 1], *self.record(number), offsets[number])

    def positions(self, entries: Array) -> Array:
        """Where any of these entries occurs, in order."""
        bounds = self.posting_bounds
        runs = [self.postings[bounds[entry] : bounds[entry + 1]] for entry in entries.tolist()]
        return np.sort(np.concatenate([self.postings[:0], *runs])).astype(np.int64)

    def document_of(self, positions: Array) -> Array:
        return np.searchsorted(self.document_bounds, positions, side="right") - 1

    def record(self, document: int) -> tuple[str, dict[str, str]]:
        """A document's id and metadata."""
        start, stop = self.record_bounds[document : document + 2]
        record: Any = orjson.loads(self.records[start:stop].data)
        return record[0], record[1]

    def page_of(self, document: int, offset: int) -> int | None:
        """The page, from 1, of that character of a document, if it has pages."""
        if not len(self.page_bounds):
            return None
        start, stop = self.page_bounds[document : document + 2]
        return int(np.searchsorted(self.page_starts[start:stop], offset, side="right")) or None

    def spans(self, firsts: Array, lasts: Array) -> tuple[Array, Array, Array]:
        """Each rising run of tokens' document, and its start and end there in characters."""
        starts, ends = np.empty((2, len(firsts)), np.int64)
        _, cuts = np.unique(firsts // BLOCK, return_index=True)
        for a, b in pairwise([*cuts.tolist(), len(firsts)]):
            passage = self.read(int(firsts[a]), int(lasts[a:b].max()))
            starts[a:b] = passage.starts[firsts[a:b] - passage.first_token]
            ends[a:b] = passage.ends[lasts[a:b] - passage.first_token]
        documents = self.document_of(firsts)
        in_shard, in_source = self.document_origins[documents].T
        return documents, starts - in_shard + in_source, ends - in_shard + in_source

    def read(self, first: int, last: int) -> Passage:
        """The original text around tokens `first` to `last`."""
        first_block, last_block = first // BLOCK, last // BLOCK
        bounds = self.block_bounds[first_block : last_block + 2].tolist()
        data = b"".join(zstandard.decompress(self.text[a:b].data) for a, b in pairwise(bounds))
        text = np.frombuffer(data, np.uint8)
        starts, ends = scanner.scan(text, scanner.character_classes(), bool(self.elides[0]))
        low, high = np.searchsorted(self.joins, [first_block * BLOCK, (last_block + 1) * BLOCK])
        broken = self.joins[low:high] - first_block * BLOCK + np.arange(high - low)
        starts, ends = joined(starts, ends, broken)
        origin = int(self.block_characters[first_block])
        return Passage(
            text=data.decode(),
            origin=origin,
            first_token=first_block * BLOCK,
            starts=scanner.to_characters(text, starts) + origin,
            ends=scanner.to_characters(text, ends) + origin,
        )


@dataclass(frozen=True)
class Records:
    """The id and metadata of each document of some shards, read afresh for each pass."""

    shard: Callable[[int], Shard]
    numbers: range

    def __iter__(self) -> Iterator[tuple[str, dict[str, str]]]:
        for shard in map(self.shard, self.numbers):
            data, bounds = shard.records.tobytes(), shard.record_bounds.tolist()
            for record, _ in groupby(data[a:b] for a, b in pairwise(bounds)):  # pieces are alike
                yield orjson.loads(record)


def pack_records(records: Iterable[tuple[str, dict[str, str]]]) -> Arrays:
    data, bounds = bytearray(), [0]
    for record in records:  # orjson gives each result a 4 KB buffer, so none is kept
        data += orjson.dumps(record)
        bounds.append(len(data))
    return {"records": np.frombuffer(data, np.uint8), "record_bounds": np.array(bounds, np.int64)}


@dataclass(frozen=True)
class Passage:
    """A stretch of a shard's text. Offsets count characters from the start of the shard."""

    text: str
    origin: int
    first_token: int
    starts: Array
    ends: Array


def annotate(
    documents: Sequence[Document],
    origins: Array,
    starts: Array,
    ends: Array,
    entries: Array,
    tokens: Array,
    gaps: Array,
) -> Arrays:
    """Give each of our tokens what the source says of the token in which it starts.

    The source's lemma is taken only where both agree on the token's bounds. Where one of theirs
    is several of ours (e-mail), our last one carries its arcs.
    """
    given = [token for document in documents for token in document.tokens or ()]
    sizes = [len(document.tokens or ()) for document in documents]
    shift = np.repeat(origins, sizes)
    given_starts = np.array([token.start for token in given]) + shift
    given_ends = np.array([token.end for token in given]) + shift
    source = np.searchsorted(given_starts, starts, side="right") - 1
    source = np.searchsorted(given_starts, given_starts[source])  # of two at one offset, the first
    covered = (given_starts[source] <= starts) & (starts < given_ends[source])
    same = covered & (given_starts[source] == starts) & (given_ends[source] == ends)
    source[~covered] = len(given)
    given.append(Token(0, 0))

    spellings = unpack_words(entries)
    classes = {tag: word_class(tag) for tag in {token.pos for token in given}}
    ids: dict[tuple[int, str, str], int] = {}
    annotated = [
        ids.setdefault((token, given[i].lemma if whole else "", classes[given[i].pos]), len(ids))
        for token, i, whole in zip(tokens.tolist(), source.tolist(), same.tolist(), strict=True)
    ]
    fields = [f"{spellings[token]}\t{' '.join(lemma.split())}\t{pos}" for token, lemma, pos in ids]
    arrays = {"entries": pack_words(fields), "tokens": np.array(annotated, np.uint32)}

    opens = np.array([token.opens_sentence for token in given])
    if opens.any():
        opened = np.zeros(len(gaps) + 1, bool)
        opened[np.searchsorted(starts, given_starts[opens[:-1]])] = True
        gaps = np.where(covered & (gaps == SENTENCE), PUNCTUATION, gaps)
        gaps = np.where(opened[:-1], np.maximum(gaps, SENTENCE), gaps).astype(np.uint8)
    arrays["gaps"] = gaps

    heads = np.array([token.head for token in given])
    if (heads >= 0).any():
        first_of_document = np.repeat(np.cumsum(sizes) - sizes, sizes)
        heads[:-1] += np.where(heads[:-1] >= 0, first_of_document, 0)
        carrier = np.full(len(given), -1, np.int32)  # [source token] ours; the last stands for none
        carrier[source[covered]] = np.flatnonzero(covered)
        carries = carrier[source] == np.arange(len(source))
        names, relations = np.unique([token.relation for token in given], return_inverse=True)
        arrays["heads"] = np.where(carries, carrier[heads[source]], -1).astype(np.int32)
        arrays["relations"] = relations[source].astype(np.uint16)
        arrays["relation_names"] = pack_words(names.tolist())
    return arrays


def _compress(blocks: list[Any]) -> list[Any]:
    """In one call, so that threads do not queue for the GIL after every block."""
    frames = zstandard.ZstdCompressor(level=1).multi_compress_to_buffer(blocks, threads=1)
    return [frames[block] for block in range(len(blocks))]


def _short_words(entries: Array) -> tuple[Array, Array]:
    """The entries that end no sentence: before a period (initials, titles), and at a line's end."""
    breaks = np.flatnonzero(entries == 10)
    is_short = np.diff(breaks, prepend=-1) <= 5
    short = unpack_words(entries[np.repeat(is_short, np.diff(breaks, prepend=-1))])
    titles, links = np.zeros((2, len(breaks)), bool)
    titles[is_short] = [word in _TITLES or (len(word) == 1 and word.isupper()) for word in short]
    links[is_short] = list(map(LINKING_WORDS.__contains__, short))
    return titles, links


@kernel
def _invert(tokens: Array) -> tuple[Array, Array]:
    """A counting sort of positions by their token."""
    bounds = np.zeros((tokens.max() if len(tokens) else -1) + 2, np.uint32)
    for token in tokens:
        bounds[token + 1] += 1
    for entry in range(1, len(bounds)):
        bounds[entry] += bounds[entry - 1]
    filled = bounds[:-1].copy()
    postings = np.empty(len(tokens), np.uint32)
    for position in range(len(tokens)):
        token = tokens[position]
        postings[filled[token]] = position
        filled[token] += 1
    return postings, bounds
