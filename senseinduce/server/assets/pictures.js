// The explorer's pictures, and the match with WordNet, which is one of them.
import { FIGURES, call, downloadMenu, load } from "./calls.js";
import { createPicture, lineElement } from "./drawing.js";
import { go, link } from "./place.js";
import { box, button, element, empty, fill, heading, keepingFocus, report } from "./widgets.js";

// A picture with its buttons. `draw` fetches only what is not shown already.
function easel(host, downloads, onShow) {
  const stage = box("stage"), cover = box("cover"), views = box("chips");
  const zoom = box("zoom",
    button("+", () => picture.zoom(1.3), { ariaLabel: "Zoom in" }),
    button("−", () => picture.zoom(1 / 1.3), { ariaLabel: "Zoom out" }),
    button("Fit", () => picture.fit()));
  let shown = {};
  const download = downloadMenu("picture_file", downloads, () => [`${shown.name} ${shown.view}`, { name: shown.name, view: shown.view }]);
  fill(host, box("tools", views, zoom, download), box("easel", stage, cover));
  const picture = createPicture(stage, ({ sense, clue }) => go({ sense, clue }));

  function draw({ name, version }, view, { sense, clue }, signal) {
    picture.select({ sense, clue });
    if (shown.version === version && shown.asked === view) return fill(cover);
    load(cover, "Drawing", "picture", { name, view }, signal, (data) => {
      shown = { name, version, asked: view, view: data.view };
      fill(cover);
      picture.show(data);
      onShow?.(data);
    });
  }
  return { views, cover, draw };
}

export function pictureTab(host) {
  const { views, draw } = easel(host, { ...FIGURES, html: "Explorer (.html)" }, (shown) =>
    keepingFocus(() => fill(views, ...shown.views.filter((view) => view !== "wordnet").map((view, at) =>
      button(view, () => go({ view }), { id: `view-${at}`, ariaCurrent: view === shown.view ? "true" : null })))));
  const example = element("ul", {}), all = element("a", { className: "button" });
  host.append(box("glimpse", example, all));
  return {
    update(word, place, signal) {
      draw(word, place.view ?? "graph", place, signal);

      // The strip keeps its height, so that a click never moves the picture.
      const sense = word.senses.find(({ id }) => id === place.sense), { clue } = place, shown = sense ?? word.senses[0];
      Object.assign(all, {
        href: link({ word: place.word, tab: "lines", sense: sense?.id, words: clue }),
        textContent: clue ? `All lines near “${clue}”` : sense ? "All its lines" : "All lines",
      });
      if (!shown) return;
      call("example", { name: word.name, id: shown.id, clue }, { signal }).then((line) => {
        example.className = shown.colour;
        fill(example, line && lineElement(line, clue));
      }, report);
    },
  };
}

export function wordnetTab(host, work) {
  const { views, cover, draw } = easel(host, FIGURES), gloss = box("gloss");
  host.append(gloss);
  views.append(element("small", {}, "Each sense beside its best fit in WordNet"));
  return {
    update(word, place, signal) {
      host.classList.toggle("bare", !word.is_mapped || !word.senses.length);
      if (!word.senses.length) return fill(cover, empty("No senses to match", "This word has too little evidence."));
      if (!word.is_mapped) return load(cover, "Matching with WordNet", "match", { name: word.name }, signal, work.take);
      draw(word, "wordnet", place, signal);
      const sense = word.senses.find(({ id }) => id === place.sense) ?? word.senses[0];
      const adopt = () => work.edit("write", { id: sense.id, field: "definition", text: sense.gloss, was: sense.definition });
      fill(gloss, heading(sense), element("p", {}, sense.gloss || "No match: this may be a sense that WordNet lacks."),
        sense.gloss && !sense.definition && button("Use as definition", adopt));
    },
  };
}
