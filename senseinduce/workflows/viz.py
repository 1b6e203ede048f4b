"""Drawing senses: figures, the explorer, and graphs for other programs."""

from collections.abc import Iterable

lazy from matplotlib.figure import Figure

from senseinduce.analysis.change.results import Changes
from senseinduce.io.given import as_words
from senseinduce.io.memory import wrong_type
from senseinduce.io.outputs import PICTURES, Output
from senseinduce.runtime.errors import SettingError, UnknownWordError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import option
from senseinduce.senses.inventory import Inventory, as_inventory
from senseinduce.senses.word import Word
from senseinduce.viz.views import check_view, scene_of, views_for
lazy from senseinduce.viz.explorer import write_explorer
lazy from senseinduce.viz.export import write_graph
lazy from senseinduce.viz.figure import figure_of, write_figure, write_pages
lazy from senseinduce.viz.timeline import timeline

_WORDS_IN_A_FIGURE = 12


def draw(
    words: Word | Inventory | Iterable[Word] | Changes,
    view: str | None = None,
    *,
    by: str | None = None,
) -> Figure:
    """Return a matplotlib figure of senses.

    Args:
        words: A word, or a few to draw side by side. Or what `change` found: the shares through
            time of its first 12 words.
        view: `graph` (the default), `tree`, `network`, `dendrogram`, `map` or `wordnet`; or
            `method`, for the one that explains the word's method.
        by: A metadata field, to draw the senses' shares by.

    >>> si.draw(senses["bass"]).savefig("bass.png")
    """
    if isinstance(words, Changes):
        if view or by or not words:
            raise SettingError("Changes have one view." if words else "There is no word to draw.")
        return figure_of([timeline(word, words.is_ordered) for word in words[:_WORDS_IN_A_FIGURE]])
    if isinstance(words, Inventory):
        words = words.values()
    words = [words] if isinstance(words, Word) else list(words)
    if strays := [word for word in words if not isinstance(word, Word)]:
        raise wrong_type("A word to draw", strays[0], 'a `Word`, such as `senses["bass"]`')
    if not 1 <= len(words) <= _WORDS_IN_A_FIGURE:
        raise SettingError(
            f"A figure holds from 1 to {_WORDS_IN_A_FIGURE} words, and there are {len(words):,}. "
            "Name the words to draw, or write .html or .pdf."
        )
    views = zip(words, views_for(words, check_view(view, by)), strict=False)
    return figure_of([scene_of(word, its_view, by) for word, its_view in views])


def visualise(
    senses: Inventory | PathLike,
    path: PathLike,
    words: str | Iterable[str] | None = None,
    *,
    view: str | None = None,
    by: str | None = None,
    dpi: int = 150,
    replace: bool = False,
) -> None:
    """Write senses as a picture, or as a page to explore them in.

    Args:
        senses: An inventory or its folder.
        path: .html is the explorer; .png and .svg are one figure, and .pdf has a page for each
            word; .graphml and .gexf are for Gephi and Cytoscape.
        words: Those to draw; by default all.
        view, by: As in `draw`.
        dpi: Dots to an inch, in a PNG.
        replace: Overwrites a file that is not an unchanged output of senseinduce.

    >>> si.visualise(senses, "bass.svg", "bass")
    """
    view, output = check_view(view, by), Output(path, PICTURES, replace=replace)
    if not 30 <= dpi <= 600:
        raise SettingError(f"The resolution is {dpi} dots an inch; it must be from 30 to 600.")
    inventory = as_inventory(senses)
    typed = [] if words is None else as_words(words)
    names = list(dict.fromkeys(inventory[word].name for word in typed) or inventory)
    if not names:
        raise UnknownWordError("This inventory has no words to draw.")
    chosen, extension = map(inventory.__getitem__, names), output.extension[1:]
    with output.draft() as draft:
        if extension in ("graphml", "gexf"):
            if view != "graph":
                options = f"{option('view')} and {option('by')}"
                raise SettingError(f".{extension} holds the sense graph. Leave out {options}.")
            write_graph(chosen, draft, output.extension)
        elif extension in ("png", "svg"):
            write_figure(draw(chosen, view, by=by), draft, extension, dpi)
        else:
            views = dict(zip(names, views_for(chosen, view), strict=False))
            if extension == "html":
                write_explorer(inventory, views, draft, by)
            else:
                write_pages((scene_of(inventory[name], views[name], by) for name in views), draft)
