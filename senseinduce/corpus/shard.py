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
from senseinduce.corpus.annotation import annotate, source_words
from senseinduce.corpus.casing import DOUBTFUL, are_doubtful
from senseinduce.corpus.hyphens import broken_words, intern_whole, joined
from senseinduce.corpus.language import Language
from senseinduce.corpus.layout import LINKING_WORDS, part_lines
from senseinduce.corpus.masking import Mask
from senseinduce.corpus.repeats import Repeat
from senseinduce.corpus.scanner import SPARE
from senseinduce.corpus.segmenting import segmented
from senseinduce.io.records import Document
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
        "joins repeats page_starts page_bounds stored_spans span_bounds"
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
    # Compressed offsets of tokens, for each block where a scan would not find them; or for none.
    stored_spans: Array = field(default_factory=lambda: np.empty(0, np.uint8))
    span_bounds: Array = field(default_factory=lambda: np.empty(0, np.int64))
    # The broken words, each once for every part that a scan finds after its first.
    joins: Array = field(default_factory=lambda: np.empty(0, np.int64))
    # The documents whose text is counted under another id.
    repeats: Array = field(default_factory=lambda: np.empty(0, np.int64))
    # Where each document's pages start in its source. Both are empty if none has pages.
    page_starts: Array = field(default_factory=lambda: np.empty(0, np.int64))
    page_bounds: Array = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def of(cls, documents: Sequence[Document], language: Language, respans: bool = True) -> Shard:
        """Unless it `respans`, the tokens of an annotated text are the scanner's too."""
        classes = scanner.character_classes()
        texts = [document.text for document in documents]
        encoded = [text.encode("utf-8", "replace") for text in texts]
        document_bytes = offsets(np.fromiter(map(len, encoded), np.int64) + 1)
        buffer = bytearray(b"\n").join([*encoded, SPARE])
        text = np.frombuffer(memoryview(buffer).toreadonly(), np.uint8)
        del encoded
        origins = offsets(np.fromiter(map(len, texts), np.int64) + 1)[:-1]
        is_annotated = any(map(attrgetter("tokens"), documents))
        respans &= is_annotated and language.is_current

        mask = Mask(text, language)
        with mask.worn(buffer):
            starts, ends = scanner.scan(text, classes, language.elides)
        if respans:
            starts, ends = source_words(documents, origins, text, starts, ends)
        lemmas: list[str] = []
        if language.is_segmented:
            scanned = np.searchsorted(starts, document_bytes), starts, ends
            starts, ends, lemma_of, lemmas = segmented(language.code, documents, text, *scanned)
        bounds = np.searchsorted(starts, document_bytes.astype(np.uint32))
        broken = broken_words(text, starts, ends, language, bounds)
        tokens, entries = intern_whole(text, starts, ends, broken)
        starts, ends = joined(starts, ends, broken)
        bounds -= np.searchsorted(broken, bounds)
        abbreviated, linking = _short_words(entries)
        with mask.worn(buffer):
            gaps, has_lines = scanner.classify_gaps(
                text, starts, ends, bounds, tokens, abbreviated, classes
            )
            lined = np.flatnonzero(has_lines)
            spans = np.column_stack([document_bytes[lined], document_bytes[lined + 1]])
            part_lines(text, spans.astype(np.uint32), starts, ends, tokens, linking, gaps)
        arrays: Arrays = {"entries": entries, "tokens": tokens, "gaps": gaps}
        if is_annotated:
            places = scanner.to_characters(text, starts), scanner.to_characters(text, ends)
            arrays = annotate(documents, origins, *places, entries, tokens, gaps, respans)
        if any(lemmas):
            arrays |= _with_field(arrays, 1, np.delete(lemma_of, broken + 1), lemmas)
        if language.reads_case:
            is_doubtful = are_doubtful(entries, tokens, arrays["gaps"], bounds, language)
            arrays |= _with_field(arrays, 3, is_doubtful, ["", DOUBTFUL])
        if any(map(attrgetter("pages"), documents)):
            arrays["page_starts"] = np.array([start for d in documents for start in d.pages])
            arrays["page_bounds"] = offsets([len(document.pages) for document in documents])
        tokens = arrays["tokens"]
        postings, posting_bounds = _invert(tokens, int(tokens.max()) + 1 if len(tokens) else 0)

        cuts = np.concatenate([[0], starts[BLOCK::BLOCK], [document_bytes[-1]]]).astype(np.uint32)
        blocks = _compress([text[a:b].data for a, b in pairwise(cuts.tolist())])
        unscannable = np.searchsorted(cuts, mask.positions, side="right") - 1
        if respans or language.is_segmented:
            unscannable = np.arange(len(blocks))
        arrays |= _stored_spans(text, cuts, starts, ends, np.unique(unscannable))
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
        texts, starts, ends = zip(
            *map(self._block, range(first_block, last_block + 1)), strict=True
        )
        return Passage(
            text="".join(texts),
            origin=int(self.block_characters[first_block]),
            first_token=first_block * BLOCK,
            starts=np.concatenate(starts),
            ends=np.concatenate(ends),
        )

    def _block(self, block: int) -> tuple[str, Array, Array]:
        """Its text, and its tokens' starts and ends among the shard's characters."""
        data = zstandard.decompress(self.text[slice(*self.block_bounds[block : block + 2])].data)
        origin = int(self.block_characters[block])
        start, stop = self.span_bounds[block : block + 2] if len(self.span_bounds) else (0, 0)
        if start < stop:
            steps = np.frombuffer(
                zstandard.decompress(self.stored_spans[start:stop].data), np.int32
            )
            places = steps.cumsum(dtype=np.int64) + origin
            return data.decode(), places[::2], places[1::2]
        text = np.frombuffer(data, np.uint8)
        starts, ends = scanner.scan(text, scanner.character_classes(), bool(self.elides[0]))
        low, high = np.searchsorted(self.joins, [block * BLOCK, (block + 1) * BLOCK])
        broken = self.joins[low:high] - block * BLOCK + np.arange(high - low)
        starts, ends = _in_characters(text, *joined(starts, ends, broken), origin)
        return data.decode(), starts, ends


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


def _stored_spans(text: Array, cuts: Array, starts: Array, ends: Array, blocks: Array) -> Arrays:
    """The offsets of these blocks' tokens, as steps in characters: start, end, next start."""
    sizes, frames = np.zeros(len(cuts) - 1, np.int64), []
    for block in blocks.tolist():
        tokens, cut = slice(block * BLOCK, (block + 1) * BLOCK), cuts[block]
        places = [scanner.to_characters(text[cut:], at[tokens] - cut) for at in (starts, ends)]
        steps = np.diff(np.column_stack(places).ravel(), prepend=0).astype(np.int32)
        frames.append(zstandard.compress(steps.tobytes(), 1))
        sizes[block] = len(frames[-1])
    stored = np.frombuffer(b"".join(frames), np.uint8)
    return {"stored_spans": stored, "span_bounds": offsets(sizes)} if frames else {}


def _with_field(arrays: Arrays, field: int, chosen: Array, values: list[str]) -> Arrays:
    """Entries and tokens, where each token that has `chosen` a value has it in that field."""
    text, starts, ends = scanner.lines(arrays["entries"])
    tokens, changed = arrays["tokens"].copy(), np.flatnonzero(chosen)
    keys = tokens[changed].astype(np.int64) * len(values) + chosen[changed]
    keys, numbers = np.unique(keys, return_inverse=True)
    old, value_of = np.divmod(keys, len(values))
    new = []
    spelled = unpack_words(scanner.gather(text, starts[old], ends[old]))
    for entry, value in zip(spelled, value_of.tolist(), strict=True):
        fields = f"{entry}\t\t\t".split("\t")[: max(field + 1, 3)]
        fields[field] = values[value]
        new.append("\t".join(fields))
    tokens[changed] = len(starts) + numbers
    is_used = np.zeros(len(starts) + len(new), bool)
    is_used[tokens] = True
    kept = np.flatnonzero(is_used[: len(starts)])
    entries = np.concatenate([scanner.gather(text, starts[kept], ends[kept]), pack_words(new)])
    return {"entries": entries, "tokens": (is_used.cumsum() - 1).astype(np.uint32).take(tokens)}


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
def _in_characters(text: Array, starts: Array, ends: Array, origin: int) -> tuple[Array, Array]:
    """Offsets in a block's bytes. So short a text has room for a table, which needs no branch."""
    before = np.empty(len(text) + 1, np.int64)  # [byte] the characters before it
    count = origin
    for at in range(len(text)):
        before[at] = count
        count += text[at] & 0xC0 != 0x80
    before[-1] = count
    opened, closed = np.empty(len(starts), np.int64), np.empty(len(starts), np.int64)
    for token in range(len(starts)):
        opened[token], closed[token] = before[starts[token]], before[ends[token]]
    return opened, closed


@kernel
def _invert(tokens: Array, entries: int) -> tuple[Array, Array]:
    """A counting sort of positions by their token."""
    bounds = np.zeros(entries + 1, np.uint32)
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
