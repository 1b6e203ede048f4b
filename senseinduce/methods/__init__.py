"""The ways to induce senses. A new one takes one file, and one line in this table."""

from collections.abc import Mapping
from typing import Any

from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.settings import Registry
lazy from senseinduce.methods.base import Method

DEFAULT = "usage-graph"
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
