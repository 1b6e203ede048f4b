// Pasted text, tagged with the saved words' senses as it is typed.
import { TABLES, downloadMenu, load } from "./calls.js";
import { link } from "./place.js";
import { box, counted, element, empty, fill, numberOf } from "./widgets.js";

let pasted = ""; // outlasts a visit to a word

function marked(piece) {
  if (typeof piece === "string") return piece;
  const decided = piece.clues.length ? `\ndecided by ${piece.clues.join(", ")}` : "";
  const title = piece.sense ? `${piece.sense}: ${piece.label}\nconfidence ${piece.confidence.toFixed(2)}${decided}` : `No sense: ${piece.reason}`;
  return element("a", { className: piece.colour, title, href: link({ word: piece.name, sense: piece.sense }) },
    element("mark", {}, piece.text, element("sup", {}, piece.sense ? numberOf(piece.sense) : "?")));
}

function key(tags) {
  const groups = Map.groupBy(tags, (tag) => tag.sense ?? tag.name);
  return element("ul", { className: "key" }, ...[...groups.keys()].sort().map((id) => {
    const [tag, ...others] = groups.get(id);
    return element("li", {}, marked({ ...tag, text: tag.name }), element("bdi", {}, tag.label ?? "no sense"), element("small", {}, String(others.length + 1)));
  }));
}

export function textScreen(host, corpus, signal) {
  const input = element("textarea", { id: "text", value: pasted, dir: "auto", ariaLabel: "Text to tag", placeholder: "Paste or type text here" });
  const result = box("tagged"), count = element("small", { role: "status" });
  let asking = new AbortController(), pause;

  function tag() {
    asking.abort();
    asking = new AbortController();
    count.textContent = "";
    if (!pasted.trim()) return fill(result, empty("Senses appear here", "Every word that you have looked up is marked in its sense's colour."));
    load(result, "Tagging", "tag", { text: pasted }, AbortSignal.any([signal, asking.signal]), (pieces) => {
      const tags = pieces.filter((piece) => typeof piece !== "string");
      count.textContent = tags.length ? counted(tags.length, "occurrence") : "None of your words is in this text";
      fill(result, element("p", { id: "tagged" }, ...pieces.map(marked)), tags.length > 0 && key(tags));
    });
  }
  input.oninput = () => {
    pasted = input.value;
    clearTimeout(pause);
    pause = setTimeout(tag, 300);
  };
  fill(host, box("page",
    box("title", element("h1", {}, "Tag text"), count,
      downloadMenu("tags_file", { ...TABLES, html: "Page (.html)" }, () => ["tags", { text: pasted }])),
    box("halves", input, result)));
  input.focus();
  tag();
}
