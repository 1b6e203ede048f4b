"""Settings as frozen data with their legal ranges, and tables of classes that load by name."""

from collections.abc import Iterator, Mapping
from dataclasses import Field, dataclass, field, fields
from pkgutil import resolve_name
from typing import Any, ClassVar, Self

from senseinduce.runtime.errors import SettingError

_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}
_KINDS: dict[type, str] = {int: "a whole number", float: "a number", bool: "true or false"}


def setting[T](
    default: T,
    meaning: str,
    low: float | None = None,
    high: float | None = None,
    choices: tuple[str, ...] = (),
) -> T:
    """A field of `Settings`, with its meaning and its legal range. A default of None is "unset"."""
    kind = type(default) if default is not None else str if choices else int
    limits = {"meaning": meaning, "kind": kind, "low": low, "high": high, "choices": choices}
    return field(default=default, metadata=limits)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The base of whatever a user picks by name and configures. Each field is a `setting`."""

    name: ClassVar[str]
    paper: ClassVar[Mapping[str, Any]] = {}  # the published settings

    @classmethod
    def takes(cls, name: str) -> bool:
        """Whether it has this setting, which may be spelled as on a command line."""
        return name.replace("-", "_") in {each.name for each in fields(cls)}

    @classmethod
    def configured(cls, settings: Mapping[str, Any]) -> Self:
        """An instance with these settings, whose names and values may be a command line's text."""
        kinds = {each.name: each.metadata["kind"] for each in fields(cls)}
        values = {}
        for given, value in settings.items():
            if (name := given.replace("-", "_")) not in kinds:
                known = ", ".join(kinds) or "none"
                raise SettingError(f"{cls.name} has no setting {given!r}. It has: {known}.")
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
            value = getattr(self, each.name)
            if value is not each.default and not _is_legal(each, value):
                raise SettingError(
                    f"{self.name}: {each.name} ({each.metadata['meaning']}) is {value!r}; "
                    f"it must be {_range(each)}."
                )


class Registry[T](Mapping[str, type[T]]):
    """Classes by the names that users give them. Each is imported when it is first asked for."""

    def __init__(self, noun: str, package: str, paths: Mapping[str, str]) -> None:
        """`paths` are `module:Class`, inside `package`."""
        self._noun, self._package, self._paths = noun, package, paths

    def __getitem__(self, name: str) -> type[T]:
        if name not in self:
            known = ", ".join(self)
            raise SettingError(
                f"There is no {self._noun} {name!r}. The {self._noun}s are: {known}."
            )
        found: type[T] = resolve_name(f"{self._package}.{self._paths[name]}")
        return found

    def name_of(self, instance: T) -> str:
        kind = type(instance)
        path = f"{kind.__module__.removeprefix(f'{self._package}.')}:{kind.__name__}"
        return next(name for name in self if self._paths[name] == path)

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def _is_legal(each: Field[Any], value: Any) -> bool:
    kind, low, high, choices = (each.metadata[key] for key in ("kind", "low", "high", "choices"))
    return (
        isinstance(value, (int, float) if kind is float else kind)
        and (not choices or value in choices)
        and (low is None or value >= low)
        and (high is None or value <= high)
    )


def _range(each: Field[Any]) -> str:
    low, high, choices = (each.metadata[limit] for limit in ("low", "high", "choices"))
    if choices:
        return "one of " + ", ".join(choices)
    kind = _KINDS.get(each.metadata["kind"], "text")
    if low is None:
        return kind if high is None else f"{kind} up to {high}"
    return f"{kind} of at least {low}" if high is None else f"{kind} from {low} to {high}"


def _spelled(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _parse(text: str, kind: type) -> Any:
    """The value that the text spells, or else the text, for the range check to refuse."""
    if kind is bool:
        return _BOOLEANS.get(text.lower(), text)
    try:
        return kind(text)
    except ValueError:
        return text
