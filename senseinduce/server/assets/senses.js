// The list of senses, and the dialogs that edit them.
import { senseElement } from "./drawing.js";
import { go } from "./place.js";
import { ask, box, button, element, field, numberOf, select } from "./widgets.js";

const named = (sense) => `${numberOf(sense.id)}. ${sense.label}`;
const choices = (senses) => senses.map((sense) => [sense.id, named(sense)]);

export function senseList(word, place, work) {
  const sections = word.senses.map((sense) => {
    const others = word.senses.filter((other) => other !== sense);
    const action = (text, act) => button(text, act, { id: `${text.toLowerCase()}-sense` });
    const actions = sense.id === place.sense && box("actions",
      action("Define", () => define(sense, work)),
      action("Split", () => split(sense, work)),
      others.length > 0 && action("Merge", () => merge(sense, others, work)),
      others.length > 0 && action("Drop", () => work.edit("regroup", { action: "drop", ids: [sense.id] })));
    const section = senseElement({ ...sense, wordnet: actions && sense.wordnet }, place, ({ sense }) => go({ sense, clue: "" }), actions);
    section.querySelector("h2 button").id = `sense-${numberOf(sense.id)}`;
    section.querySelector("h2 small").textContent = `#${numberOf(sense.id)}`;
    return section;
  });
  const advice = sections.length > 0 && !place.sense && "Pick a sense to see only its lines, or to define, split, merge or drop it. ";
  return [
    ...sections,
    ...word.notes.map((note) => element("p", { className: "note" }, note)),
    element("p", { className: "note advice" }, advice, word.found_by && `Found by ${word.found_by}.`),
  ];
}

export function define(sense, work, first = "label") {
  const inputs = {
    label: element("input", { name: "label", required: true, maxLength: 200 }),
    definition: element("textarea", { name: "definition", rows: 3 }),
    note: element("textarea", { name: "note", rows: 2 }),
  };
  const shown = { ...sense };
  for (const [name, input] of Object.entries(inputs)) Object.assign(input, { value: sense[name], dir: "auto" });
  const parent = select([["", "None: it is a main sense"], ...choices(work.word().senses.filter(({ id }) => id !== sense.id))], sense.parent ?? "", { name: "parent" });
  const controls = [field("Name", inputs.label), field("Definition", inputs.definition), field("Note", inputs.note), field("Subsense of", parent)];
  const typedBefore = Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, input.value]));
  ask(`Define ${sense.id}`, "Save", controls, async () => {
    for (const [name, { value }] of Object.entries(inputs)) {
      if (value === typedBefore[name]) continue;
      try {
        await work.save("write", { id: sense.id, field: name, text: value, was: shown[name] });
        typedBefore[name] = value;
      } finally { // a refusal quotes the newer text, so it has now been seen
        shown[name] = work.word().senses.find(({ id }) => id === sense.id)?.[name] ?? "";
      }
    }
    if (parent.value !== (sense.parent ?? "")) {
      await work.save("regroup", parent.value ? { action: "nest", ids: [sense.id, parent.value] } : { action: "unnest", ids: [sense.id] });
    }
  });
  inputs[first].focus();
}

function split(sense, work) {
  const parts = element("input", { name: "parts", type: "number", min: 2, max: 100, placeholder: "2, or as it was before a merge" });
  ask(`Split ${named(sense)}`, "Split", [field("Parts", parts)], () => {
    work.edit("split", { id: sense.id, parts: parts.valueAsNumber || null }, `Splitting ${sense.id}`);
  });
}

function merge(sense, others, work) {
  const heir = select(choices(others), others[0].id, { name: "heir" });
  ask(`Merge ${named(sense)}`, "Merge", [field("Into", heir)], async () => {
    await work.save("regroup", { action: "merge", ids: [heir.value, sense.id] });
    go({ sense: heir.value });
  });
}

export function addSense(rows, work, then) {
  const name = element("input", { name: "called", required: true, maxLength: 200, dir: "auto" });
  const about = element("p", { className: "note" }, "The tagger learns the new sense from these lines, and looks for more like them.");
  ask("A new sense", "Add", [field("Name", name), about], () => {
    work.edit("add_sense", { rows, called: name.value }, "Teaching the new sense");
    then?.();
  });
}

// The sense with this number, unless a further digit could mean another.
export function senseNumbered(word, digits) {
  const [sense, ...rivals] = word.senses.filter(({ id }) => numberOf(id).startsWith(digits));
  return sense && !rivals.length && numberOf(sense.id) === digits ? sense : undefined;
}
