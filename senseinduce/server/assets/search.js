// The box that completes the corpus's words.
import { call } from "./calls.js";
import { here, link } from "./place.js";
import { $, element, fill, number } from "./widgets.js";

const input = $("search"), list = $("completions");
let options = [], active = -1, asking = new AbortController();

function show(found, at = -1) {
  [options, active] = [found, at];
  fill(list, ...found.map(({ name, count, is_saved }, at) =>
    element("li", { id: `completion-${at}`, role: "option", ariaSelected: at === active, onclick: () => open(name) },
      element("bdi", {}, name), is_saved && element("span", { className: "tag" }, "saved"), count && element("small", {}, number(count)))));
  list.hidden = !found.length;
  input.ariaExpanded = !list.hidden;
  input.setAttribute("aria-activedescendant", at < 0 ? "" : `completion-${at}`);
}

function open(word) {
  const { word: earlier, tab } = here();
  input.value = "";
  $("screen").focus();
  location.hash = link({ word, tab: earlier && tab !== "label" && tab });
}

input.oninput = () => {
  asking.abort();
  asking = new AbortController();
  if (input.value.trim()) call("complete", { typed: input.value }, asking).then(show, () => {});
  else show([]);
};
input.onblur = () => (asking.abort(), show([]));
list.onmousedown = (event) => event.preventDefault(); // the box keeps the focus until the click
input.onkeydown = (event) => {
  if (event.isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key], typed = options[active]?.name ?? input.value.trim();
  if (step) {
    event.preventDefault();
    show(options, ((active + step + options.length + 2) % (options.length + 1)) - 1);
  } else if (event.key === "Enter" && typed) open(typed);
  else if (event.key === "Escape") $("screen").focus();
};
