// The start page: the words that are saved, and ambiguous ones to try.
import { DICTIONARIES, TABLES, call, downloadMenu, load } from "./calls.js";
import { shareBar } from "./drawing.js";
import { link } from "./place.js";
import { $, box, button, counted, element, empty, fill, number, report } from "./widgets.js";

const LIMITS = [300, 1500, 5000]; // of the commonest words, to look among

const card = ({ name, senses, is_edited }) =>
  element("li", {}, element("a", { className: "card", href: link({ word: name }) },
    element("h3", {}, element("bdi", {}, name), is_edited && element("span", { className: "tag" }, "edited")),
    shareBar(senses),
    ...senses.slice(0, 3).map(({ label, colour }) => element("p", { className: colour, dir: "auto" }, label)),
    senses.length > 3 && element("small", {}, `and ${senses.length - 3} more`),
    !senses.length && element("small", {}, "Too little evidence")));
const cards = (words) => element("ul", { className: "cards" }, ...words.map(card));

export function startScreen(host, corpus, signal) {
  const saved = element("section", { id: "saved-words" }), suggested = element("section", { id: "suggested" });
  fill(host, box("page",
    box("hero", element("h1", {}, corpus.title),
      element("p", {}, `${counted(corpus.tokens, "word")} in ${counted(corpus.documents, "document")}. `,
        "Look up any word or phrase to find its senses, and shape them into an entry.")),
    saved, suggested));
  $("search").focus();

  call("corpus", {}, { signal }).then(({ saved: words, saved_count: count, folder }) => {
    if (!count) return;
    const about = `${counted(count, "word")} in ${folder}${count > words.length ? `; these are ${words.length} of them` : ""}`;
    fill(saved,
      box("title", element("h2", {}, "Your dictionary"), element("small", {}, about),
        downloadMenu("entry_file", { ...DICTIONARIES, ...TABLES }, () => ["dictionary", {}], "Download all")),
      cards(words));
  }, report);

  function suggest([limit, ...larger]) {
    const found = box("");
    fill(suggested,
      box("title", element("h2", {}, "Ambiguous words to try"), element("small", {}, `among the ${number(limit)} commonest, by a quick count`),
        larger.length > 0 && button(`Look among ${number(larger[0])}`, () => (looking.abort(), suggest(larger)))),
      found);
    const looking = new AbortController();
    load(found, "Looking for ambiguous words", "suggestions", { limit }, AbortSignal.any([signal, looking.signal]), (words) =>
      fill(found, words.length ? cards(words) : empty("None stands out", "Look up a word that you wonder about.")));
  }
  suggest(LIMITS);
}
