"""What `change` finds: for each word, what became of each sense."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, overload

lazy from rich.text import Text

from senseinduce.corpus.concordance import Example
from senseinduce.runtime.errors import UnknownWordError
from senseinduce.runtime.reporting import counted, listed, printable
from senseinduce.senses.word import Word
lazy from senseinduce.io.frames import Tabular, frame_of, library_of
lazy from senseinduce.senses.display import concordance_line

type Verdict = Literal["new", "lost", "rising", "falling", "stable"]

LEAST_EFFECT = 0.7  # `python -m benchmarks change.effects` weighs it
_FEW_WORDS = 8
_STYLES = {"new": "green", "rising": "green", "lost": "red", "falling": "red", "stable": "dim"}
COLUMNS: dict[str, type] = {
    "lemma": str,
    "pos": str,
    "status": str,
    "score": float,
    "changed": bool,
    "sense": str,
    "label": str,
    "verdict": str,
    "turned": str,
    "until": str,
    "p_value": float,
    "effect": float,
    "group": str,
    "occurrences": int,
    "sampled": int,
    "share": float,
    "low": float,
    "high": float,
    "first": str,
    "first_document": str,
    "first_date": str,
}


@dataclass(frozen=True)
class SenseChange:
    """What became of one sense.

    Attributes:
        id, label: As in `Sense`.
        verdict: `new`, `lost`, `rising` or `falling`; `stable` where chance could make the shift,
            or where no shift of the word is large enough.
        shares, intervals: In each group, with 95% bounds. None where it has no usage of the word.
        turned, until: The first group that the verdict is about; and the last, if it then ended.
        p_value: Of that shift, among all that were tried for this word.
        effect: Its size: the share that shifted, times how far the sense lies from the others,
            where 1 is how far an ordinary word drifts between the groups.
        first: Its earliest clear usage that later ones bear out.
        unread: How many usages of the word precede that and were not read. None without dates.
        stray: A still earlier one that they do not, which is likelier an error.
        lines: A few clear usages in each group.
    """

    id: str
    label: str
    verdict: Verdict
    shares: dict[str, float | None]
    intervals: dict[str, tuple[float, ...] | None]
    turned: str | None
    until: str | None
    p_value: float
    effect: float
    first: Example
    unread: int | None
    stray: Example | None
    lines: dict[str, tuple[Example, ...]] = field(repr=False)

    @property
    def story(self) -> str:
        """The verdict, and where: `new in 1950..1974`."""
        turned = f" in {self.turned}" * bool(self.turned)
        if self.until:
            turned += " only" if self.until == self.turned else f", up to {self.until}"
        return self.verdict + turned

    @property
    def attestations(self) -> dict[str, Example]:
        """`first` and `stray`, each under what it is: `first found 1947`."""
        if self.unread is None:
            return {"for example": self.first}
        unread = f", with {counted(self.unread, 'earlier usage')} of the word unread"
        first = f"first found {date_of(self.first) or 'here'}" + unread * bool(self.unread)
        if not self.stray:
            return {first: self.first}
        stray = f"a stray, likely misread: {date_of(self.stray) or 'earlier'}"
        return {first: self.first, stray: self.stray}

    def as_dict(self) -> dict[str, Any]:
        """As `change --json` prints it."""
        fields = {name: value for name, value in vars(self).items() if name != "lines"}
        lines = {"first": _as_dict(self.first), "stray": self.stray and _as_dict(self.stray)}
        intervals = {group: bounds and list(bounds) for group, bounds in self.intervals.items()}
        return fields | {"intervals": intervals} | lines


@dataclass(frozen=True, repr=False)
class WordChange:
    """How one word differs between the groups.

    Attributes:
        word: The word, with its senses over all groups.
        counts, sampled: Its occurrences in each group, and how many of them were read.
        status: `compared`; or why not: `absent` from all groups but one, or `too little text`.
        score: How far its usages moved. None unless it was compared.
        senses: The commonest first.
        notes: Which groups lack it or have too little of it, and what else a user should know.
    """

    word: Word
    counts: dict[str, int]
    sampled: dict[str, int]
    status: str = "compared"
    score: float | None = None
    senses: tuple[SenseChange, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def lemma(self) -> str:
        return self.word.lemma

    @property
    def changed(self) -> bool:
        """Whether any sense is other than stable."""
        return any(sense.verdict != "stable" for sense in self.senses)

    @property
    def p_value(self) -> float:
        """The least among its shifts that are large enough to be a change."""
        return min((s.p_value for s in self.senses if s.effect >= LEAST_EFFECT), default=1)

    def judged(self, level: float) -> Self:
        """With the senses stable whose p-value is above `level`; or all, if the word's is."""
        senses = (
            s
            if max(s.p_value, self.p_value) <= level
            else replace(s, verdict="stable", turned=None, until=None)
            for s in self.senses
        )
        return replace(self, senses=tuple(senses))

    def as_dict(self) -> dict[str, Any]:
        """As `change --json` prints it."""
        return self._summary() | {
            "p_value": self.p_value if self.senses else None,
            "counts": self.counts,
            "sampled": self.sampled,
            "notes": list(self.notes),
            "senses": [sense.as_dict() for sense in self.senses],
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        """One for each sense in each group; or for each group, if it was not compared."""
        groups = [
            dict.fromkeys(COLUMNS)
            | self._summary()
            | {"group": group, "occurrences": count, "sampled": self.sampled[group]}
            for group, count in self.counts.items()
        ]
        if not self.senses:
            yield from groups
        for sense in self.senses:
            names = "label", "verdict", "turned", "until", "p_value", "effect"
            own = {name: getattr(sense, name) for name in names}
            own |= {"sense": sense.id, "first": sense.first.text}
            own |= {"first_document": sense.first.document, "first_date": date_of(sense.first)}
            for row, share, bounds in zip(
                groups, sense.shares.values(), sense.intervals.values(), strict=True
            ):
                low, high = bounds or (None, None)
                yield row | own | {"share": share, "low": low, "high": high}

    def _summary(self) -> dict[str, Any]:
        return {
            "lemma": self.lemma,
            "pos": self.word.target.pos or None,
            "status": self.status,
            "score": self.score,
            "changed": self.changed,
        }

    @property
    def headline(self) -> str:
        if self.score is None:
            return f"not compared ({self.status})"
        finding = "no sense changed" if len(self.senses) > 1 else "one sense throughout"
        return f"{'changed' if self.changed else finding}, score {self.score:.2f}"

    def as_text(self, width: int = 100) -> Text:
        """What `change` prints for a word: a table of shares, with first attestations."""
        text = Text.assemble((printable(self.word.name), "bold"), f": {self.headline}\n")
        for note in self.notes:
            text.append(f"{printable(note)}\n", "yellow")
        names = [printable(group) for group in self.counts]
        widths = [max(len(name), 9) + 2 for name in names]

        def row(heading: str, cells: Sequence[str], style: str = "") -> None:
            aligned = (cell.rjust(room) for cell, room in zip(cells, widths, strict=True))
            text.append(f"    {heading:<9}{''.join(aligned)}\n", style)

        row("", names, "bold")
        row("usages", [f"{count:,}" for count in self.counts.values()], "dim")
        if self.senses:
            row("read", [f"{count:,}" for count in self.sampled.values()], "dim")
        for sense in self.senses:
            text.append(f"\n  {printable(sense.id)}  ", "cyan").append(
                printable(sense.label), "bold"
            )
            text.append(f"  {printable(sense.story)}\n", _STYLES[sense.verdict])
            row("share", ["-" if s is None else f"{s:.0%}" for s in sense.shares.values()])
            bounds = sense.intervals.values()
            row("interval", [f"{100 * b[0]:.0f}-{b[1]:.0%}" if b else "-" for b in bounds], "dim")
            for about, line in sense.attestations.items():
                text.append(f"    {printable(about)}\n    ", "dim")
                text.append(concordance_line(line, width - 4)).append("\n")
        return text

    def as_summary(self) -> Text:
        """A few lines for a ranking: the senses that changed, between their extreme shares."""
        text = Text.assemble((printable(self.word.name), "bold"), f": {self.headline}")
        for sense in self.senses:
            if sense.turned:
                known = [share for share in sense.shares.values() if share is not None]
                low, high = f"{min(known):4.0%}", f"{max(known):4.0%}"
                ends = (low, high) if sense.verdict in ("new", "rising") else (high, low)
                text.append(f"\n    {' -> '.join(ends)}  {printable(sense.label)}  ")
                text.append(printable(sense.story), _STYLES[sense.verdict])
        return text

    def __repr__(self) -> str:
        return self.as_text().plain


@dataclass(frozen=True, repr=False)
class Changes(Sequence[WordChange]):
    """The words that `change` looked at, the most changed first. Index it by rank or by word.

    Attributes:
        groups: The periods, values or corpora, in order.
        is_ordered: Whether they follow one another in time.
        by: The field that they are of; None for two corpora.
        method: What found the senses.
        tested: The number of words over which false discoveries are controlled.
        left_out: In a ranking, the words that were not compared, by their `status`.
    """

    words: tuple[WordChange, ...]
    groups: tuple[str, ...]
    is_ordered: bool
    by: str | None
    method: str
    tested: int
    left_out: dict[str, list[str]] = field(default_factory=dict)
    library: str | None = None  # of the frame that they came from

    def __len__(self) -> int:
        return len(self.words)

    @overload
    def __getitem__(self, key: int | str) -> WordChange: ...
    @overload
    def __getitem__(self, key: slice) -> Self: ...
    def __getitem__(self, key: int | str | slice) -> WordChange | Self:
        if isinstance(key, slice):
            return replace(self, words=self.words[key])
        if not isinstance(key, str):
            return self.words[key]
        for spelling in key, key.casefold():
            for each in self.words:
                if spelling in (each.word.name, each.lemma, *each.word.forms):
                    return each
        names = listed([each.word.name for each in self.words])
        raise UnknownWordError(f"{key!r} is not among these words: {names}.")

    def as_dict(self) -> dict[str, Any]:
        """What `change --json` prints."""
        about = {name: getattr(self, name) for name in ("by", "method", "tested", "left_out")}
        return {"words": [word.as_dict() for word in self], "groups": list(self.groups)} | about

    def rows(self) -> Iterator[dict[str, Any]]:
        """A row for each sense in each group."""
        return (row for word in self for row in word.rows())

    def to_frame(self, like: Tabular | str | None = None) -> Any:
        """Return the `rows` as a data frame.

        Args:
            like: A frame of the kind that is wanted; or `pandas`, `polars` or `arrow`. By default,
                the kind that the text came in, or else Polars.

        >>> si.change(index, "bass", by="genre").to_frame().columns[:5]
        ['lemma', 'pos', 'status', 'score', 'changed']
        """
        kind = (self.library or "polars") if like is None else like
        return frame_of(self.rows(), COLUMNS, library_of(kind))

    def as_text(self, width: int = 100) -> Text:
        """What `change` prints: each word's table, or a ranking if there are many."""
        if len(self) <= _FEW_WORDS:
            return Text("\n").join(word.as_text(width) for word in self)
        ranked = (Text(f"{rank}. ") + word.as_summary() for rank, word in enumerate(self, 1))
        changed = sum(word.changed for word in self)
        return Text("\n").join([*ranked, Text(f"\n{counted(changed, 'word')} of these changed.")])

    def __repr__(self) -> str:
        return self.as_text().plain


def _as_dict(line: Example) -> dict[str, Any]:
    return {name: value for name, value in vars(line).items() if name not in ("clues", "cluster")}


def date_of(line: Example) -> str | None:
    """As its document gives it."""
    fields = {name.casefold(): value for name, value in line.metadata.items()}
    return fields.get("date") or fields.get("year")
