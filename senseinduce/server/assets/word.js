// A word's screen: its senses on one side, and a tab on the other.
// A tab is made once, as `tab(host, work)`, and its `update(word, place, signal)` then hears of every change.
import { call, inTray, task } from "./calls.js";
import { changeTab } from "./change.js";
import { shareBar } from "./drawing.js";
import { entryTab } from "./entry.js";
import { linesTab } from "./lines.js";
import { pictureTab, wordnetTab } from "./pictures.js";
import { go, here, link } from "./place.js";
import { roundTab } from "./round.js";
import { senseList } from "./senses.js";
import { sketchTab } from "./sketch.js";
import { $, box, button, counted, element, empty, fill, keepingFocus, number, report, tell } from "./widgets.js";

const TABS = {
  picture: ["Picture", pictureTab],
  lines: ["Lines", linesTab],
  sketch: ["Sketch", sketchTab],
  change: ["Change", changeTab],
  wordnet: ["WordNet", wordnetTab],
  label: ["Label", roundTab],
  entry: ["Entry", entryTab],
};
const WATCH = 4000; // milliseconds between looks for the edits of other tabs and commands
const lookUps = new Map(); // those under way, which go on in the tray if the user leaves
let saving = 0, queue = Promise.resolve();

addEventListener("beforeunload", (event) => saving && event.preventDefault());

export function wordScreen(host, corpus, signal) {
  const typed = here().word, screen = {};

  function lookUp() {
    const looking = lookUps.get(typed) ?? task(`Finding the senses of “${typed}”`, "look_up", { typed });
    lookUps.set(typed, looking);
    looking.screen = screen;
    screen.onKey = (event) => event.key === "Escape" && looking.cancel();
    fill(host, box("page waiting", looking.card));
    signal.onabort = () => lookUps.has(typed) && $("tray").append(looking.card);
    looking.done.finally(() => lookUps.delete(typed)).then((word) => {
      if (!signal.aborted) Object.assign(screen, opened(host, corpus, word, signal)).update();
      else if (looking.screen === screen) tell(`“${word.name}” is ready.`, { action: element("a", { href: link({ word: word.name }) }, "Open") });
    }, (error) => {
      if (signal.aborted) return report(error);
      const again = button("Try again", lookUp);
      if (error.name === "AbortError") return fill(host, empty("Cancelled", `The senses of “${typed}” were not found.`, again));
      const [, message, near] = error.message.match(/^(.*?)(?: Near spellings: (.*)\.)?$/s);
      const others = near?.split(", ").map((word) => element("a", { className: "button", href: link({ word }) }, word));
      fill(host, empty("No senses", message + (near ? " Did you mean one of these?" : ""), ...(others ?? [again])));
    });
  }
  lookUp();
  return { update: () => screen.update?.(), onKey: (event) => screen.onKey?.(event) };
}

function opened(host, corpus, word, signal) {
  const head = box("head"), tabs = element("nav", { className: "tabs", ariaLabel: "Views" }), pending = box("pending");
  const senses = element("aside", { ariaLabel: "Senses" }), panel = element("section", { id: "panel" });
  let tab = {}, showing = new AbortController();
  host.className = "word";
  fill(host, head, senses, box("work", tabs, pending, panel));

  const work = {
    corpus,
    take(newer) {
      if (signal.aborted) return;
      word = newer;
      update();
    },
    // Resolves once the edit is on disk. Quick ones keep their order; one with a `title` is slow, and holds up none.
    async save(name, given, title) {
      const send = () => inTray(title ?? "Saving", name, { name: word.name, ...given });
      saving++;
      status("Saving…");
      const sent = queue.then(send);
      if (!title) queue = sent.catch(() => {});
      try {
        work.take(await sent);
        status(--saving ? "Saving…" : "Saved");
      } catch (error) {
        saving--;
        status(error.name === "AbortError" ? "" : "Not saved");
        await refresh();
        throw error;
      }
    },
    edit: (...what) => work.save(...what).catch(report),
    learn: () => work.save("learn", {}, "Teaching the tagger"),
    word: () => word,
  };

  async function refresh() {
    const known = word;
    const newer = await call("word", { name: word.name, version: word.version }, { signal }).catch(() => null);
    if (newer && word === known) work.take(newer);
  }
  const watch = setInterval(() => document.hidden || saving || refresh(), WATCH);
  addEventListener("focus", () => saving || refresh(), { signal });
  signal.addEventListener("abort", () => clearInterval(watch));

  function undo() {
    const last = word.edits.at(-1);
    if (last && !saving) work.save("undo", { version: word.version }).then(() => tell(`Undone: ${last}`), report);
  }

  function update() {
    const place = here(), name = Object.hasOwn(TABS, place.tab) ? place.tab : word.senses.length ? "picture" : "lines";
    if (place.sense !== "none" && !word.senses.some(({ id }) => id === place.sense)) delete place.sense; // it was edited away
    keepingFocus(() => {
      const forms = Object.entries(word.forms).slice(0, 6).map(([form, count]) => `${form} ${number(count)}`).join(", ");
      const last = word.edits.at(-1);
      fill(head,
        element("h1", { id: "name" }, element("bdi", {}, word.name)),
        button("Undo", undo, { id: "undo", ariaDisabled: !last, title: last ? `Undo: ${last}` : "No edits yet" }),
        box("", element("p", {}, word.summary), element("small", {}, forms)),
        shareBar(word.senses));
      fill(tabs, ...Object.entries(TABS).map(([tab, [text]]) =>
        element("a", { id: `tab-${tab}`, href: link({ word: place.word, tab, sense: place.sense }), ariaCurrent: tab === name ? "page" : null }, text)));
      fill(senses, ...senseList(word, place, work));
      pending.hidden = !word.unlearned || name === "label";
      fill(pending, element("span", {}, `The tagger has yet to learn from ${counted(word.unlearned, "line")} that you labelled.`),
        button("Teach it now", () => work.learn().catch(report), { id: "learn", className: "primary" }));
    });
    showing.abort();
    showing = new AbortController();
    if (tab.name !== name) {
      panel.className = `${name}-tab`;
      tab.leaving?.abort();
      const leaving = new AbortController();
      tab = { name, leaving, ...TABS[name][1](panel, work, AbortSignal.any([signal, leaving.signal])) };
      tabs.scrollLeft = $(`tab-${name}`).offsetLeft - tabs.clientWidth / 2;
    }
    tab.update(word, place, AbortSignal.any([signal, showing.signal]));
  }

  function onKey(event) {
    const names = Object.keys(TABS), step = { "[": -1, "]": 1 }[event.key];
    if (step) $(`tab-${names.at((names.indexOf(tab.name) + step) % names.length)}`).click();
    else if (event.key === "u") undo();
    else if (event.key === "Escape") go({ sense: "", clue: "" });
    else tab.onKey?.(event);
  }
  return { update, onKey };
}

function status(text) {
  Object.assign($("saved"), { textContent: text, className: { Saved: "good", "Not saved": "bad" }[text] ?? "" });
}
