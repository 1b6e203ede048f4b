// Each sense's collocations, by relation. Each leads to its lines.
import { TABLES, downloadMenu, load } from "./calls.js";
import { go, link } from "./place.js";
import { box, button, counted, element, fill, heading, number } from "./widgets.js";

const BEST = 14; // the highest that logDice can be

export function sketchTab(host) {
  const about = box("row about-sketch"), body = box("scrolls");
  let given;
  fill(host, box("tools", about, downloadMenu("sketch_file", TABLES, () => [`${given.name} sketch`, given])), body);

  function update(word, place, signal) {
    given = { name: word.name, whole: Boolean(place.whole) };
    const column = (id, { relation, collocations }) => box("relation", element("h4", {}, relation),
      element("ul", {}, ...collocations.map(({ collocate, phrase, count, score }) => element("li", {},
        element("a", { title: `${phrase}\n${counted(count, "line")}, logDice ${score.toFixed(1)}`, href: link({ word: place.word, tab: "lines", sense: id, relation, collocate, whole: place.whole }) },
          element("i", { style: `width:${(100 * Math.max(score, 0)) / BEST}%` }), element("bdi", {}, collocate),
          element("small", {}, number(count)), element("small", { className: "score" }, score.toFixed(1)))))));
    load(body, "Sketching", "sketch", given, signal, (sketch) => {
      const isSample = sketch.read < sketch.total;
      fill(about,
        element("small", {}, `Count and logDice in ${isSample ? `${number(sketch.read)} of ` : ""}${counted(sketch.total, "occurrence")}, by ${sketch.parsed ? "the parse" : "position"}`),
        isSample && button("Read them all", () => go({ whole: "1" })));
      fill(body, ...word.senses.filter(({ id }) => !place.sense || id === place.sense).map((sense) => {
        const relations = sketch.senses.find(({ id }) => id === sense.id)?.relations ?? [];
        return element("section", { className: sense.colour }, heading(sense),
          relations.length ? box("relations", ...relations.map((each) => column(sense.id, each))) : element("p", { className: "note" }, "No collocation recurs."));
      }), !word.senses.length && element("p", { className: "note" }, "This word has no senses to sketch."));
    });
  }
  return { update };
}
