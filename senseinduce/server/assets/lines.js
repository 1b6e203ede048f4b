// The concordance: every occurrence, a page at a time.
import { TABLES, call, downloadMenu, load } from "./calls.js";
import { lineElement } from "./drawing.js";
import { go, here } from "./place.js";
import { addSense, senseNumbered } from "./senses.js";
import { badge, box, button, counted, element, empty, fill, keepingFocus, menu, number, numberOf, report, select, tell } from "./widgets.js";

const ORDERS = [["clear", "Clearest first"], ["doubtful", "Least sure first"], ["left", "By left words"], ["right", "By right words"], ["corpus", "Corpus order"]];

// The explorer's line, with its sides in columns.
function columns(line) {
  const nodes = [...lineElement(line).querySelector("p").childNodes], at = nodes.findIndex((node) => node.localName === "mark");
  const side = (className, own) => element("span", { className }, element("span", {}, ...own));
  return [side("before", nodes.slice(0, at)), nodes[at], side("after", nodes.slice(at + 1))];
}

export async function passage(name, row) {
  const { text: [before, word, after], fields } = await call("passage", { name, row });
  return [
    element("p", { className: "passage", dir: "auto" }, before, element("mark", {}, word), after),
    element("small", {}, Object.entries(fields).map(([name, value]) => `${name}: ${String(value).slice(0, 120)}`).join(" · ")),
  ];
}

export function linesTab(host, work) {
  const filter = (name, placeholder, more) =>
    element("input", { id: name, type: "search", placeholder, ariaLabel: placeholder, maxLength: 200, onchange: ({ target }) => go({ [name]: target.value.trim() }), ...more });
  const words = filter("words", "Near words", { title: 'Words that must be near, or a "phrase" in quotes' }), { fields } = work.corpus;
  const where = filter("where", "field=value", { hidden: !fields.length, title: `Conditions such as genre=news; year>1945. The fields are: ${fields.join(", ")}` });
  const order = select(ORDERS, "clear", { id: "order", ariaLabel: "Order", onchange: () => go({ order: order.value }) });
  const senses = select([], "", { id: "only", ariaLabel: "Sense", onchange: () => go({ sense: senses.value }) });
  const body = box("concordance"), foot = box("foot"), limits = box("chips"), picked = new Set();
  let word, selection, page, asked, found;
  fill(host, box("tools", senses, words, where, order, downloadMenu("lines_file", TABLES, () => [`${word.name} lines`, { name: word.name, selection }])), limits, body, foot);

  function move(rows, sense) {
    picked.clear();
    work.edit("move", { rows, id: sense.id });
  }
  const moves = (rows) => menu("Move to", [
    ...word.senses.map((sense) => [`${numberOf(sense.id)}. ${sense.label}`, () => move(rows, sense)]),
    ["A new sense…", () => addSense(rows, work, () => picked.clear())],
  ]);

  function item(line) {
    const sense = word.senses.find(({ id }) => id === line.sense), more = box("wider");
    const check = element("input", { type: "checkbox", tabIndex: -1, checked: picked.has(line.row), ariaLabel: "Select this line" });
    check.onchange = () => (picked[check.checked ? "add" : "delete"](line.row), drawFoot());
    const text = element("button", { id: `line-${line.row}`, className: "kwic", dir: line.direction, tabIndex: -1, ariaExpanded: false, value: line.row }, ...columns(line));
    const quote = () => work.save("quote", { id: sense.id, row: line.row }).then(() => tell(`It is now an example of ${sense.id}.`), report);
    text.onclick = async () => {
      text.ariaExpanded = text.ariaExpanded === "false";
      const parts = text.ariaExpanded === "true" ? await passage(word.name, line.row).catch(report) : null;
      fill(more, ...(parts ?? []), parts && box("row", word.senses.length > 0 && moves([line.row]), sense && button("Use as an example", quote)));
    };
    const sureness = element("small", { title: line.is_labelled ? "You labelled this line" : "The tagger's confidence" },
      line.is_labelled ? "✓" : sense ? `${Math.round(100 * line.confidence)}%` : "");
    return element("li", { className: sense?.colour ?? "none" }, check, box("verdict", badge(sense), sureness), text, element("cite", { title: line.source }, line.source), more);
  }

  function draw(result, signal) {
    const position = [...body.querySelectorAll(".kwic")].indexOf(document.activeElement), { id } = document.activeElement;
    const isSame = found && JSON.stringify(found.lines) === JSON.stringify(result.lines) && body.querySelector(".kwic");
    found = result;
    if (!isSame) fill(body, found.lines.length ? element("ul", {}, ...found.lines.map(item)) : empty(found.unread ? "Looking…" : "No lines", !found.unread && "None fits this selection."));
    const lines = [...body.querySelectorAll(".kwic")];
    const current = lines.find((line) => line.id === id) ?? lines[Math.min(Math.max(position, 0), lines.length - 1)];
    if (current) current.tabIndex = 0;
    if (position >= 0) current?.focus();
    drawFoot();
    if (found.unread) call("lines", { name: word.name, selection, page }, { signal }).then((more) => draw(more, signal), report);
  }

  const hasNext = () => found && (page * found.size < found.total || (!found.is_exact && found.lines.length === found.size));
  function turn(step) {
    if (step < 0 ? page > 1 : hasNext()) go({ page: page + step });
  }

  function drawFoot() {
    const first = (page - 1) * found.size, last = first + found.lines.length;
    const range = last > first ? `${number(first + 1)}–${number(last)} of ` : "";
    const text = found.unread ? `Looking for more; ${number(found.unread)} lines are unread` : `${range}${found.is_exact ? "" : "about "}${counted(found.total, "line")}`;
    const jump = element("input", { id: "page", type: "number", min: 1, value: page, ariaLabel: "Page", onchange: () => go({ page: jump.value }) });
    keepingFocus(() => fill(foot,
      element("small", { id: "count", role: "status" }, text),
      picked.size > 0 && box("row", element("b", {}, `${picked.size} selected`), moves([...picked])),
      box("row pager", button("‹", () => turn(-1), { id: "previous", ariaLabel: "Previous page", ariaDisabled: page === 1 }), jump,
        button("›", () => turn(1), { id: "next", ariaLabel: "Next page", ariaDisabled: !hasNext() }))));
  }

  function update(newer, place, signal) {
    const { sense = "", relation, collocate, whole } = place;
    word = newer;
    page = Math.max(parseInt(place.page) || 1, 1);
    [words.value, where.value] = [place.words ?? "", place.where ?? ""];
    order.value = ORDERS.some(([name]) => name === place.order) ? place.order : "clear";
    const names = [["", "All senses"], ...word.senses.map(({ id, label }) => [id, `${numberOf(id)}. ${label}`]), ["none", "No sense"]];
    fill(senses, ...select(names).children);
    senses.value = sense;
    selection = { sense, order: order.value, words: words.value, where: where.value.split(";").map((each) => each.trim()).filter(Boolean), relation, collocate, whole: Boolean(whole) };
    fill(limits, collocate && button(`${relation}: ${collocate}  ×`, () => go({ relation: "", collocate: "", whole: "" }), { title: "Remove this filter" }));
    const isElsewhere = asked !== (asked = JSON.stringify(here()));
    if (isElsewhere) picked.clear();
    load(body, "Reading lines", "lines", { name: word.name, selection, page }, signal, (result) => {
      found = null;
      if (isElsewhere) body.scrollTop = 0;
      draw(result, signal);
    });
  }

  function onKey(event) {
    const lines = [...body.querySelectorAll(".kwic")], line = event.target.closest(".concordance li")?.querySelector(".kwic");
    const step = { j: 1, k: -1, ...(line && { ArrowDown: 1, ArrowUp: -1 }) }[event.key];
    const sense = /^\d$/.test(event.key) && senseNumbered(word, event.key);
    if (step) {
      const next = lines[line ? lines.indexOf(line) + step : 0];
      if (next) for (const each of lines) each.tabIndex = each === next ? 0 : -1;
      next?.focus();
    } else if (event.key === "n" || event.key === "p") turn(event.key === "n" ? 1 : -1);
    else if (event.key === "x") line?.parentElement.querySelector("input").click();
    else if (sense && (picked.size || line)) move(picked.size ? [...picked] : [Number(line.value)], sense);
    else return;
    event.preventDefault();
  }
  return { update, onKey };
}
