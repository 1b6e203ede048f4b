// A labelling round: the most useful lines, one at a time. Each answer is saved as it is given.
import { call, load } from "./calls.js";
import { lineElement } from "./drawing.js";
import { passage } from "./lines.js";
import { addSense, senseNumbered } from "./senses.js";
import { badge, box, button, counted, element, empty, fill, numberOf, report } from "./widgets.js";

const ADVICE = "Press a sense's number, or type a synonym that fits here and press Enter.";
const PARTNERS = { earlier: "An earlier answer has it too", model: "The model would say so too" };

export function roundTab(host, work, signal) {
  const input = element("input", { id: "answer", ariaLabel: "A sense's number, or a synonym", placeholder: "A number, or a synonym", maxLength: 100, autocomplete: "off", autocapitalize: "off", dir: "auto" });
  const marks = element("ol", { className: "marks", ariaHidden: true }), position = element("small", {}), points = element("b", { id: "points" });
  const usage = box("usage"), choices = box("choices"), verdict = element("p", { id: "verdict", role: "status" });
  const key = (name, text, act) => element("button", { className: "quiet", tabIndex: -1, onclick: () => (act(), input.focus()) }, element("kbd", {}, name), text);
  const board = box("board", box("row", marks, position, points), usage, input, verdict, choices,
    box("row keys", key("←", "Back", () => show(at - 1)), key("→", "Skip", () => show(at + 1)), key("↓", "More context", widen), key("+", "New sense", add)));
  let lines = [], answers = [], at = 0, synonym = "", saves = [], state = "new";
  const total = () => answers.reduce((sum, answer) => sum + (answer?.points ?? 0), 0);

  function deal() {
    state = "dealing";
    load(host, "Picking the most useful lines", "deal", { name: work.word().name }, signal, (dealt) => {
      [lines, answers, saves] = [dealt, [], []];
      if (!lines.length) return fill(host, empty("Nothing is left to label", "Every line that could teach the tagger has a label."));
      state = "playing";
      fill(host, board);
      show(0, ADVICE);
      input.focus();
    });
  }

  function show(next, message = ADVICE, className = "") {
    if (next >= lines.length) return finish();
    [at, synonym, input.value] = [Math.max(next, 0), "", ""];
    Object.assign(verdict, { textContent: message, className });
    fill(usage, element("ul", {}, lineElement(lines[at])));
    draw();
  }

  function draw() {
    const { senses } = work.word(), colour = (answer) => senses.find(({ id }) => id === answer?.id && answer.isSaved)?.colour;
    fill(marks, ...lines.map((_, n) => element("li", { className: colour(answers[n]) ?? "", ariaCurrent: n === at ? "step" : null })));
    position.textContent = `${at + 1} of ${lines.length}`;
    points.textContent = counted(total(), "point");
    fill(choices, ...senses.map((sense) =>
      element("button", { className: sense.colour, tabIndex: -1, onclick: () => (answer(sense.id), input.focus()) },
        badge(sense), box("", element("bdi", {}, sense.label), sense.definition && element("small", { dir: "auto" }, sense.definition)))));
  }

  function answer(id, { points = 0, partner } = {}) {
    const given = (answers[at] = { id, points, agrees: id === lines[at].sense });
    const saved = work.save("answer", { row: lines[at].row, id, synonym });
    saves.push(saved.then(() => ((given.isSaved = true), draw()), report));
    if (partner) show(at + 1, `+${points} for “${synonym}”, in sense ${numberOf(id)}. ${PARTNERS[partner]}.`, "good");
    else show(at + 1, `Sense ${numberOf(id)}${synonym && `, which now has “${synonym}”`}. ${given.agrees ? "The tagger agrees." : "That corrects the tagger."}`);
  }

  async function judge(typed) {
    const asked = at, judged = await Promise.all(saves).then(() => call("judge", { name: work.word().name, row: lines[asked].row, synonym: typed }, { signal }));
    if (asked !== at) return;
    [synonym, input.value] = [typed, ""];
    if (judged.partner) return answer(judged.sense, judged);
    const known = judged.sense ? `suggests sense ${numberOf(judged.sense)}, but the tagger differs` : "is new";
    Object.assign(verdict, { className: "asking", textContent: `“${typed}” ${known}. Press the number of its sense.` });
  }

  async function finish() {
    state = "over";
    fill(host, empty("Saving…"));
    await Promise.all(saves);
    if (signal.aborted) return;
    const given = answers.filter((answer) => answer?.isSaved), corrected = given.filter(({ agrees }) => !agrees).length;
    const again = button("Another round", deal, { id: "again", className: "primary" }), learned = element("small", { id: "learned", role: "status" });
    const title = total() ? counted(total(), "point") : "Round over";
    fill(host, empty(title, `You labelled ${counted(given.length, "line")}, and corrected the tagger on ${corrected || "none"}.`, again));
    host.firstChild.append(learned);
    again.focus();
    if (work.word().unlearned) work.learn().then(() => (learned.textContent = "The tagger has learned from them."), report);
  }

  function widen() {
    const asked = at;
    passage(work.word().name, lines[at].row).then((parts) => asked === at && fill(usage, ...parts), report);
  }
  function add() {
    addSense([lines[at].row], work, () => show(at + 1));
  }

  input.oninput = () => {
    const sense = /^\d+$/.test(input.value) && senseNumbered(work.word(), input.value);
    if (sense) answer(sense.id);
  };
  input.onkeydown = (event) => {
    const typed = input.value.trim(), sense = work.word().senses.find(({ id }) => numberOf(id) === typed);
    const act = !typed && { ArrowLeft: () => show(at - 1), ArrowRight: () => show(at + 1), ArrowDown: widen, "+": add, Escape: () => input.blur() }[event.key];
    if (act) {
      event.preventDefault();
      act();
    } else if (event.key === "Enter" && typed && !event.isComposing) {
      const refuse = (textContent) => (Object.assign(verdict, { textContent, className: "asking" }), input.select());
      if (sense) answer(sense.id);
      else if (/^\d+$/.test(typed)) refuse(`There is no sense ${typed}.`);
      else judge(typed).catch((error) => refuse(error.message));
    }
  };

  return {
    update(word) {
      if (!word.senses.length) fill(host, empty("No senses to label", "This word has too little evidence."));
      else if (state === "new") (fill(host), deal());
      else if (state === "playing") draw();
    },
  };
}
