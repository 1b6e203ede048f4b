"""The ways to induce senses. A new one takes one file, and one line in this table."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from senseinduce.runtime.errors import SettingError

if TYPE_CHECKING:
    from senseinduce.methods.base import Method

DEFAULT = "usage-graph"
METHODS = {
    "usage-graph": "usage_graph.UsageGraph",
    "hyperlex": "hyperlex.HyperLex",
    "pagerank": "pagerank.PageRank",
    "markov": "markov.Markov",
    "cbc": "cbc.Committees",
    "context": "context.ContextGroups",
    "agglomerative": "agglomerative.Agglomerative",
    "lin-tree": "lin_tree.LinTree",
    "whispers": "whispers.Whispers",
    "substitutes": "substitutes.Substitutes",
}


def method_class(name: str) -> type[Method]:
    if name not in METHODS:
        raise SettingError(f"There is no method {name!r}. The methods are: {', '.join(METHODS)}.")
    module, _, attribute = METHODS[name].partition(".")
    found: type[Method] = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found


def get_method(
    name: str, settings: Mapping[str, Any] | None = None, preset: str = "default"
) -> Method:
    """A method under `settings`, which overrule the preset's."""
    method = method_class(name)
    if preset not in ("default", "paper"):
        raise SettingError(f"There is no preset {preset!r}. The presets are: default, paper.")
    if preset == "paper" and not method.paper:
        raise SettingError(f"{name} follows no one paper, so it has no preset 'paper'.")
    return method.configured({**(method.paper if preset == "paper" else {}), **(settings or {})})
