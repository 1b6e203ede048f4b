// From the address to a screen. A screen is made once, and then told each new place.
import { call } from "./calls.js";
import { here } from "./place.js";
import "./search.js";
import { startScreen } from "./start.js";
import { textScreen } from "./text.js";
import { $, empty, fill, isTyping } from "./widgets.js";
import { wordScreen } from "./word.js";

let shown = { key: null, leaving: new AbortController() };

function route(corpus) {
  const place = here();
  const screen = place.word ? wordScreen : place.tab === "text" ? textScreen : startScreen;
  const key = `${screen.name} ${place.word}`;
  if (key !== shown.key) {
    shown.leaving.abort();
    document.querySelector("dialog")?.close();
    const leaving = new AbortController();
    document.title = `${place.word ?? corpus.title} · senseinduce`;
    $("to-text").ariaCurrent = screen === textScreen ? "page" : null;
    $("screen").className = "";
    $("screen").focus();
    scrollTo(0, 0);
    shown = { key, leaving, ...screen($("screen"), corpus, leaving.signal) };
  }
  shown.update?.();
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey !== event.altKey || event.metaKey || event.defaultPrevented || isTyping(event)) return;
  if (document.querySelector("dialog, :popover-open")) return;
  if (event.key === "/") {
    event.preventDefault();
    $("search").focus();
  } else if (event.key === "?") $("keys").showPopover();
  else shown.onKey?.(event);
});

try {
  const corpus = await call("corpus");
  addEventListener("hashchange", () => route(corpus));
  route(corpus);
} catch (error) {
  fill($("screen"), empty("The workbench cannot open", error.message));
}
