"""Dates whose spelling the user has told us, written again in ISO 8601."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

from senseinduce.corpus.fields import Record
from senseinduce.corpus.values import fold
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.reporting import listed, note, option

_CENTURY = re.compile(r"(\d\d)%y")
_TIME = re.compile(r",?[ T]\d\d?:\d\d.*")
_ISO = re.compile(r"\d{4}(-\d\d(-\d\d([ T].*)?)?)?")


class DateFormat:
    """`FORMAT` or `FIELD=FORMAT`, in the codes of strptime. `19%y` also gives the century.

    Without a field, it is for those that it mostly fits. `match` comes before `fields`.
    """

    def __init__(self, given: str) -> None:
        self._field, _, self._shown = given.rpartition("=")
        century = _CENTURY.search(self._shown)
        self._century = int(century[1]) * 100 if century else None
        self._format = _CENTURY.sub("%y", self._shown)
        self._names: set[str] = set()
        self._iso = lru_cache(1 << 16)(self._read)
        codes = re.findall("%(.)", self._format)
        if not {"y", "Y"} & set(codes) or len(codes) > len(set(codes)):
            raise SettingError(
                f"{option('date_format')} takes a format such as %d/%m/%Y or born=%m/%d/19%y, "
                f"and was given {given!r}."
            )
        lengths = {"S": 19, "M": 16, "d": 10, "j": 10, "m": 7, "b": 7, "B": 7}
        self._length = max(lengths.get(code, 4) for code in codes)

    def fields(self, record: Record) -> dict[str, str]:
        texts = {name: record[1][name] for name in self._names & record[1].keys()}
        return {name: self._iso(text) or text for name, text in texts.items()}

    def match(self, records: Iterable[Record]) -> None:
        """Find the fields that it is for, and say which of their values it does not fit."""
        fit, unfit = Counter[str](), Counter[str]()
        examples: dict[str, dict[str, None]] = defaultdict(dict)
        for _, metadata in records:
            for name, text in metadata.items():
                if self._field and fold(name) != fold(self._field):
                    continue
                if self._iso(text):
                    fit[name] += 1
                elif not _ISO.fullmatch(text):
                    unfit[name] += 1
                    if len(examples[name]) < 3:
                        examples[name][repr(text[:40])] = None
        self._names = {name for name in fit if fit[name] >= unfit[name]}
        if not self._names:
            which = f"The field {self._field!r} has no" if self._field else "No field has"
            shown = [f"{name} has {listed([*examples[name]])}" for name in fit or unfit]
            raise InputError(
                f"{which} dates that are mostly written as {self._shown}"
                + f": {'; '.join(shown)}" * bool(shown and (fit or self._field))
                + ". Check the format, whose codes are those of strptime."
            )
        for name in sorted(self._names & unfit.keys()):
            note(
                f"Values of {name} that are not written as {self._shown}, and stay as they are: "
                f"{unfit[name]:,} (such as {listed([*examples[name]])})."
            )

    def _read(self, text: str) -> str | None:
        time = "" if "%M" in self._format else "".join(_TIME.findall(text))
        with suppress(ValueError):
            moment = datetime.strptime(text.removesuffix(time).strip(), self._format)
            if self._century is not None:
                moment = moment.replace(year=self._century + moment.year % 100)
            return moment.isoformat()[: self._length] + time
        return None
