"""Writing the tags of a whole corpus, a column at a time: as a table, or into its text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from queue import Full, Queue
from typing import IO, Any

import numpy as np
import orjson
import polars as pl
from polars.io.plugins import register_io_source

from senseinduce.corpus.index import Index
from senseinduce.corpus.scanner import SENTENCE
from senseinduce.runtime.arrays import Array, offsets
from senseinduce.runtime.parallel import slices
from senseinduce.senses.carried import Column
from senseinduce.senses.tagger import NO_EVIDENCE, STEPS, UNSURE, Answers, Tagged

Shards = Iterable[tuple[Index, Tagged]]

_ROWS_AT_ONCE = 100_000
_NUMBERS = {"start": pl.Int64, "end": pl.Int64, "confidence": pl.Float64}
_FIELDS = "id lemma start end sense confidence scores clues label wordnet pos document reason"
_SCHEMA = pl.Schema({name: _NUMBERS.get(name, pl.String) for name in _FIELDS.split()})


def write_parquet(shards: Shards, path: Path, carried: Mapping[str, Column]) -> None:
    """With the columns that `write_tags` gives, and nulls where it would leave one out."""
    frames: Queue[pl.DataFrame | None] = Queue(2)

    def handed_over(*hints: Any) -> Iterator[pl.DataFrame]:
        while (frame := frames.get()) is not None:
            yield frame

    def hand_over(frame: pl.DataFrame | None) -> None:
        while not sink.done():
            with suppress(Full):
                frames.put(frame, timeout=0.1)
                return
        sink.result()

    # Polars pulls its rows from a thread of its own, which would swallow our errors and Ctrl-C.
    with path.open("wb") as file, ThreadPoolExecutor(1) as writer:
        schema = pl.Schema(_SCHEMA | {name: column.type for name, column in carried.items()})
        source = register_io_source(handed_over, schema=schema)
        sink = writer.submit(source.sink_parquet, file, compression_level=1)
        try:
            for frame in _frames(shards, carried, as_json=False):
                hand_over(frame)
        finally:
            hand_over(None)
        sink.result()


def write_json_lines(shards: Shards, file: IO[bytes], carried: Mapping[str, Column]) -> None:
    """The lines that `write_tags` gives."""
    for frame in _frames(shards, carried, as_json=True):
        named = enumerate(map(_json, frame.columns))
        fields = [pl.lit(f"{name}:") + pl.nth(at).cast(pl.String) for at, name in named]
        line = "{" + pl.concat_str(fields, separator=",", ignore_nulls=True) + "}\n"
        file.write(_bytes(frame.select(line).to_series()))


def write_text(shards: Shards, file: IO[bytes]) -> None:
    """A sentence a line, its tokens between spaces; a tagged word is its sense's id."""
    for index, tagged in shards:
        shard, vocabulary = index.shard(tagged.number), index.vocabulary
        entries = vocabulary.entries_of_shard(tagged.number).tolist()
        spellings = [vocabulary.forms[entry] for entry in entries]
        spellings += [id.replace(" ", "_") for names in tagged.names for id in names.ids]

        rows = _outermost(tagged)
        firsts, lasts = tagged.firsts[rows], tagged.lasts[rows]
        tokens = shard.tokens.astype(np.int64)
        senses = _sense_bounds(tagged)[tagged.words[rows]] + tagged.answers.senses[rows]
        tokens[firsts] = len(entries) + senses
        swallowed = np.zeros(len(tokens) + 1, np.int64)
        swallowed[firsts + 1] += 1
        swallowed[lasts + 1] -= 1
        is_kept = swallowed.cumsum()[:-1] == 0
        ends_line = np.append(shard.gaps[is_kept], SENTENCE)[1:] >= SENTENCE

        plain = pl.Series(spellings, dtype=pl.String)
        pieces = pl.concat([plain + " ", plain + "\n"])
        file.write(_bytes(pieces.gather(tokens[is_kept] + len(plain) * ends_line)))


def _outermost(tagged: Tagged) -> Array:
    """The sure tags that do not overlap. A longer phrase wins, and then the commoner word."""
    rows = np.flatnonzero(tagged.answers.are_sure(tagged.threshold))
    counts = np.array([names.occurrences for names in tagged.names], np.int64)
    rows = rows[np.lexsort((-counts[tagged.words[rows]], -tagged.lasts[rows], tagged.firsts[rows]))]
    covered = np.maximum.accumulate(np.append(-1, tagged.lasts[rows]))[:-1]
    return rows[tagged.firsts[rows] > covered]


def _frames(shards: Shards, carried: Mapping[str, Column], as_json: bool) -> Iterator[pl.DataFrame]:
    """Each field's values; or each value as JSON, and null where a line leaves the field out."""

    def texts(values: Iterable[Any]) -> pl.Series:
        return pl.Series(list(map(_json, values) if as_json else values), dtype=pl.String)

    def optional(values: Sequence[str | None]) -> pl.Series:
        return texts(values).scatter([at for at, value in enumerate(values) if not value], None)

    for index, tagged in shards:
        names, shard, bounds = tagged.names, index.shard(tagged.number), _sense_bounds(tagged)
        lemmas, classes = (
            texts(word.lemma for word in names),
            optional([word.pos for word in names]),
        )
        # After the senses comes what an abstention says.
        ids = texts([*(id for word in names for id in word.ids), None])
        labels = texts([*(label for word in names for label in word.labels), None])
        keys = texts([*(key for word in names for key in word.keys), None])
        keys.extend(optional([None]))  # and what a word says that was never mapped
        is_mapped = np.array([word.is_mapped for word in names], bool)
        score_pieces = _score_pieces(id for word in names for id in word.ids)
        records = list(map(shard.record, range(shard.documents)))
        document_ids = [id for id, _ in records]
        fields = {
            name: texts(map(column.cell, records))
            if as_json
            else pl.Series(list(map(column.cell, records)), dtype=column.type)
            for name, column in carried.items()
        }
        stems, documents = texts(f"{id}:" for id in document_ids), optional(document_ids)
        if as_json:
            stems = stems.str.strip_suffix('"')
        clue_rows, clue_words = _used(tagged.answers.clues, index.vocabulary.words)
        clues, reasons = optional([*clue_words, None]), optional([None, NO_EVIDENCE, UNSURE])

        for rows in slices(len(tagged), _ROWS_AT_ONCE):
            words, answers = tagged.words[rows], tagged.answers[rows]
            is_sure = answers.are_sure(tagged.threshold)
            senses = np.where(is_sure, bounds[words] + answers.senses, bounds[-1])
            starts = pl.Series(tagged.starts[rows])
            ranked = [clues.gather(clue_rows[rank]) for rank in answers.clues.T]
            deciding = pl.concat_str(ranked, separator="," if as_json else ", ", ignore_nulls=True)
            steps, document_rows = answers.confidences, tagged.documents[rows]
            columns: dict[str, Any] = {
                "id": pl.concat_str(stems.gather(document_rows), starts, pl.lit('"' * as_json)),
                "lemma": lemmas.gather(words),
                "start": starts,
                "end": tagged.ends[rows],
                "sense": ids.gather(senses),
                "confidence": _shares().gather(steps) if as_json else steps / STEPS,
                "scores": _scores(answers, bounds[words], score_pieces),
                "clues": "[" + deciding + "]" if as_json else deciding,
                "label": labels.gather(senses),
                "wordnet": keys.gather(np.where(is_mapped[words], senses, len(keys) - 1)),
                "pos": classes.gather(words),
                "document": documents.gather(document_rows),
                "reason": reasons.gather(np.where(is_sure, 0, 1 + (answers.senses >= 0))),
            }
            carrying = (cells.gather(document_rows).alias(name) for name, cells in fields.items())
            yield pl.select(**columns).hstack(list(carrying))


def _scores(answers: Answers, first_senses: Array, pieces: pl.Series) -> pl.Series:
    """Each usage's scores as a JSON object. `pieces` are what `_score_pieces` gives."""
    bounds = offsets(answers.score_counts)
    shifts = np.repeat(answers.score_starts - bounds[:-1], answers.score_counts)
    senses, shares = answers.scores[shifts + np.arange(len(shifts))].T
    names = np.repeat(first_senses, answers.score_counts) + senses
    has_any = answers.score_counts > 0
    pairs = np.column_stack([2 * (STEPS + 1 + names), shares])
    pairs[bounds[:-1][has_any], 0] += 1  # the name that opens an object
    pairs[bounds[1:][has_any] - 1, 1] += STEPS + 1  # the share that closes it
    lines = (pieces.gather(pairs.ravel()).str.join("") + "{}").str.split("\n").item()
    objects: pl.Series = lines.gather(np.where(has_any, has_any.cumsum() - 1, len(lines) - 1))
    return objects


def _sense_bounds(tagged: Tagged) -> Array:
    """[word] where its senses start among those of all the words."""
    return offsets([len(names.ids) for names in tagged.names])


def _used(ids: Array, words: list[str]) -> tuple[Array, list[str]]:
    """Each word's position among those that `ids` name, and those. Id -1 comes after them."""
    is_used = np.zeros(len(words) + 1, bool)
    is_used[ids], is_used[-1] = True, True
    return is_used.cumsum() - 1, [words[word] for word in np.flatnonzero(is_used[:-1]).tolist()]


@cache
def _shares() -> pl.Series:
    return pl.Series([_json(steps / STEPS) for steps in range(STEPS + 1)])


def _score_pieces(ids: Iterable[str]) -> pl.Series:
    """Each share, going on and closing an object; then each id, going on and opening one."""
    names = [f"{opening}{_json(id)}:" for id in ids for opening in ",{"]
    return pl.concat([_shares(), _shares() + "}\n", pl.Series(names, dtype=pl.String)])


def _json(value: Any) -> str:
    return orjson.dumps(value).decode()


def _bytes(pieces: pl.Series) -> bytes:
    joined: bytes = pieces.str.join("").cast(pl.Binary).item()
    return joined
