"""What a method is: frozen settings, and a function from a word's contexts to its senses."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any, ClassVar, Self

from senseinduce.corpus.contexts import Contexts
from senseinduce.corpus.index import Index
from senseinduce.corpus.records import Target
from senseinduce.graphs.space import Space
from senseinduce.runtime.errors import SettingError
from senseinduce.senses.describe import Induced


@dataclass(frozen=True)
class Job:
    """One word to induce."""

    target: Target
    contexts: Contexts  # a sample of distinct contexts, in random order
    index: Index  # where they come from
    background: Index  # lends what is learned from a whole corpus; the index itself by default
    senses: int | None  # how many the user asked for
    seed: int

    def space(self) -> Space:
        return Space.of(self.background)


def setting[T: (int, float, str, bool)](
    default: T,
    meaning: str,
    low: float | None = None,
    high: float | None = None,
    choices: tuple[str, ...] = (),
) -> T:
    """A method's parameter, with its meaning and its legal range."""
    limits = {"meaning": meaning, "low": low, "high": high, "choices": choices}
    return field(default=default, metadata=limits)


@dataclass(frozen=True, kw_only=True)
class Method(ABC):
    name: ClassVar[str]
    paper: ClassVar[Mapping[str, Any]] = {}  # the published settings

    sample: int = setting(2500, "most usages of a word to look at", 10, 50_000)

    @abstractmethod
    def induce(self, job: Job) -> Induced: ...

    def prepare(self, background: Index) -> None:
        """Build what all words share, so that every core can work on it."""
        Space.of(background)

    @classmethod
    def configured(cls, settings: Mapping[str, Any]) -> Self:
        """The method with these settings, which may be spelled as on a command line."""
        kinds = {each.name: type(each.default) for each in fields(cls)}
        values = {}
        for given, value in settings.items():
            if (name := given.replace("-", "_")) not in kinds:
                raise SettingError(
                    f"{cls.name} has no setting {given!r}. It has: {', '.join(kinds)}."
                )
            values[name] = _parse(value, kinds[name]) if isinstance(value, str) else value
        return cls(**values)

    @classmethod
    def explained(cls) -> list[tuple[str, str]]:
        """Each setting as NAME=DEFAULT, with its meaning, its range and its published value."""
        rows = []
        for each in fields(cls):
            facts = [_range(each)]
            if each.name in cls.paper:
                facts.append(f"paper: {_spelled(cls.paper[each.name])}")
            meaning = f"{each.metadata['meaning']} [{'; '.join(facts)}]"
            rows.append((f"{each.name}={_spelled(each.default)}", meaning))
        return rows

    def __post_init__(self) -> None:
        for each in fields(self):
            if not _is_legal(each, value := getattr(self, each.name)):
                raise SettingError(
                    f"{self.name}: {each.name} ({each.metadata['meaning']}) is {value!r}; "
                    f"it must be {_range(each)}."
                )


def _is_legal(each: Field[Any], value: Any) -> bool:
    kind, limits = type(each.default), each.metadata
    if not isinstance(value, (int, float) if kind is float else kind):
        return False
    return (
        (not limits["choices"] or value in limits["choices"])
        and (limits["low"] is None or value >= limits["low"])
        and (limits["high"] is None or value <= limits["high"])
    )


def _range(each: Field[Any]) -> str:
    low, high, choices = (each.metadata[limit] for limit in ("low", "high", "choices"))
    if choices:
        return "one of " + ", ".join(choices)
    kinds: dict[type, str] = {int: "a whole number", float: "a number", bool: "true or false"}
    kind = kinds.get(type(each.default), "text")
    if low is None:
        return kind if high is None else f"{kind} up to {high}"
    return f"{kind} of at least {low}" if high is None else f"{kind} from {low} to {high}"


def _spelled(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _parse(text: str, kind: type) -> Any:
    """The value that the text spells, or else the text, for the range check to refuse."""
    if kind is bool:
        return {"true": True, "yes": True, "false": False, "no": False}.get(text.lower(), text)
    try:
        return kind(text)
    except ValueError:
        return text
