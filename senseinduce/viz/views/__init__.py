"""The ways to look at a word. Each makes a scene of it, and tiles for a narrow screen."""

from collections.abc import Callable, Iterable
from itertools import repeat

from senseinduce.analysis.shares import fields_of
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import note, option
from senseinduce.senses.word import Word
from senseinduce.viz.scene import Scene
from senseinduce.viz.text import short
from senseinduce.viz.views.alignment import alignment
from senseinduce.viz.views.dendrogram import dendrogram
from senseinduce.viz.views.graph import graph_tiles, network, sense_graph
from senseinduce.viz.views.tree import is_tree, tree, tree_tiles
from senseinduce.viz.views.usages import shares, usage_map

_VIEWS: dict[str, Callable[[Word], Scene]] = {
    "graph": sense_graph,
    "tree": tree,
    "network": network,
    "dendrogram": dendrogram,
    "map": usage_map,
    "wordnet": alignment,
}
_NEEDS = {
    "tree": "a method that grows a tree of words: hyperlex, pagerank, lin-tree or cbc",
    "network": "a method that clusters a graph of words, such as markov or whispers",
    "dendrogram": "a method that merged clusters, such as usage-graph or agglomerative",
    "map": "a method that keeps a sample of usages",
    "wordnet": "senses that are mapped: run `senseinduce map` first",
}


def views_of(word: Word) -> list[str]:
    """The views that this word has, apart from `shares`."""
    views = ["graph"]
    if not word.senses:
        return views
    if word.structure and word.structure.words:
        views.append("tree" if is_tree(word.structure) else "network")
    if word.usages and word.model and len(word.model.merges):
        views.append("dendrogram")
    if word.usages:
        views.append("map")
    return views + ["wordnet"] * word.is_mapped


def _method_view(word: Word) -> str:
    """The view that best explains how its senses were found."""
    return next((view for view in views_of(word) if view not in ("graph", "wordnet")), "graph")


def views_for(words: Iterable[Word], view: str) -> Iterable[str]:
    """Each word's view. Where only some of them have `view`, the rest have their graph."""
    if view == "method":
        return list(map(_method_view, words))
    if view not in _NEEDS:
        return repeat(view)  # and no word is read
    found = [(word.name, view in views_of(word)) for word in words]
    lacking = [name for name, has_it in found if not has_it]
    if len(lacking) in (0, len(found)):
        return [view] * len(found)  # if none has it, scene_of says why
    note(f"With no view {view!r}, and so drawn as the graph: {short(', '.join(lacking), 200)}.")
    return [view if has_it else "graph" for _, has_it in found]


def check_view(view: str | None, by: str | None) -> str:
    """The view that these options ask for."""
    view = view or ("shares" if by else "graph")
    if view not in (names := [*_VIEWS, "shares", "method"]):
        raise SettingError(f"There is no view {view!r}. The views are: {', '.join(names)}.")
    if by and view != "shares":
        raise SettingError(
            f"{option('by')} is for the view 'shares', not for {view!r}. Leave one out."
        )
    return view


def scene_of(word: Word, view: str | None = None, by: str | None = None) -> Scene:
    view = _resolved(word, view, by)
    return shares(word, by) if by and view == "shares" else _VIEWS[view](word)


def with_tiles(word: Word, view: str | None, by: str | None) -> tuple[Scene, list[Scene]]:
    """Its scene; and the same view in scenes that fit a phone, for a page to set in rows."""
    whole = scene_of(word, view, by)
    match view := _resolved(word, view, by):
        case "graph" | "network":
            return whole, graph_tiles(word, whole, is_network=view == "network")
        case "tree":
            return whole, tree_tiles(word)
        case "shares":
            return whole, [shares(word, by or "", is_narrow=True)]
        case _:
            draw = {"dendrogram": dendrogram, "map": usage_map, "wordnet": alignment}[view]
            return whole, [draw(word, is_narrow=True)]


def _resolved(word: Word, view: str | None, by: str | None) -> str:
    """A word without senses has one picture in every view, which says why it has none."""
    view, available = check_view(view, by), views_of(word)
    if not word.senses:
        return "graph"
    if view == "shares" and not by:
        fields = ", ".join([*fields_of(word), "document"])
        raise SettingError(f"The view 'shares' needs {option('by')}, with one of: {fields}.")
    if view == "method":
        return _method_view(word)
    if view not in (*available, "shares"):
        raise SettingError(
            f"{word.name!r} has no view {view!r}, which needs {_NEEDS[view]}. "
            f"It has: {', '.join(available)}, shares."
        )
    return view
