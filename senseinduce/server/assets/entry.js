// The word as a dictionary shows it.
import { DICTIONARIES, TABLES, downloadMenu } from "./calls.js";
import { lineElement } from "./drawing.js";
import { define } from "./senses.js";
import { badge, box, button, element, fill, keepingFocus, numberOf } from "./widgets.js";

const SHOWN = 3; // examples, unless more are chosen

export function entryTab(host, work) {
  const article = element("article", { className: "scrolls" }), { name } = work.word();
  fill(host, box("tools", element("small", {}, "Click a definition to write it. A star keeps an example."),
    downloadMenu("entry_file", { ...DICTIONARIES, ...TABLES }, () => [name, { name }])), article);

  function section(sense, version) {
    const key = numberOf(sense.id);
    const examples = sense.lines.slice(0, Math.max(SHOWN, sense.lines.findLastIndex(({ chosen }) => chosen) + 2)).map((line, at) => {
      const isChosen = line.chosen, item = lineElement({ ...line, clues: [], chosen: false });
      const pick = () => work.edit("pick", { version, action: isChosen ? "unchoose" : "choose", id: sense.id, number: at + 1 });
      item.prepend(button(isChosen ? "★" : "☆", pick, { id: `star-${key}-${at}`, className: "star quiet", ariaPressed: isChosen, ariaLabel: "Keep this example" }));
      return item;
    });
    return element("section", { className: sense.colour, style: `margin-inline-start:${Math.min(sense.depth, 3) * 1.6}rem` },
      element("h3", {}, badge(sense), button(sense.label, () => define(sense, work), { id: `name-${key}`, className: "text", dir: "auto" }), element("small", {}, sense.percent)),
      button(sense.definition || "Write a definition…", () => define(sense, work, "definition"), { id: `definition-${key}`, className: `text gist ${sense.definition ? "" : "unset"}`, dir: "auto" }),
      sense.note && element("p", { className: "remark", dir: "auto" }, sense.note),
      element("ul", {}, ...examples));
  }

  return {
    update: (word) => keepingFocus(() => fill(article,
      element("h2", { dir: "auto" }, word.name, element("small", {}, Object.keys(word.forms).filter((form) => form !== word.name).slice(0, 8).join(", "))),
      ...word.senses.map((sense) => section(sense, word.version)))),
  };
}
