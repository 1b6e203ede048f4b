"""The ways to induce senses. A new one takes one file, and one line in this table."""

import os
from collections.abc import Mapping
from typing import Any

from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.settings import Registry
lazy from senseinduce.methods.base import Method

DEFAULT = "substitutes"
COUNTS = "usage-graph"  # for a whole vocabulary, and where no model can be had
METHODS: Registry[Method] = Registry(
    "method",
    __name__,
    {
        "usage-graph": "usage_graph:UsageGraph",
        "hyperlex": "hyperlex:HyperLex",
        "pagerank": "pagerank:PageRank",
        "markov": "markov:Markov",
        "cbc": "cbc:Committees",
        "context": "context:ContextGroups",
        "agglomerative": "agglomerative:Agglomerative",
        "lin-tree": "lin_tree:LinTree",
        "whispers": "whispers:Whispers",
        "substitutes": "substitutes:Substitutes",
    },
)


def get_method(
    name: str, settings: Mapping[str, Any] | None = None, preset: str = "default"
) -> Method:
    """A method under `settings`, which overrule the preset's."""
    method = METHODS[name]
    if preset not in ("default", "paper"):
        raise SettingError(f"There is no preset {preset!r}. The presets are: default, paper.")
    if preset == "paper" and not method.paper:
        raise SettingError(f"{name} follows no one paper, so it has no preset 'paper'.")
    return method.configured({**(method.paper if preset == "paper" else {}), **(settings or {})})


def default_methods(
    settings: Mapping[str, Any] | None = None, preset: str = "default"
) -> list[Method]:
    """The method for a user who names none, and then any to fall back on.

    Settings that only one of them takes choose that one.
    """
    preferred = os.environ.get("SENSEINDUCE_METHOD") or DEFAULT
    # Looking it up also refuses a misspelt one, which must not pass for a setting that it lacks.
    takes, asked = METHODS[preferred].takes, settings or {}
    if not all(map(takes, asked)) and all(map(METHODS[DEFAULT].takes, asked)):
        preferred = DEFAULT
    names = [COUNTS] if "encoder" in asked else [preferred, COUNTS]
    methods, refusals = [], []
    for name in dict.fromkeys(names):
        try:
            methods.append(get_method(name, settings, preset))
        except SettingError as error:
            refusals.append((not all(map(METHODS[name].takes, asked)), error))
    if not methods:
        raise min(refusals, key=lambda refusal: refusal[0])[1]  # of one that knows the settings
    return methods
