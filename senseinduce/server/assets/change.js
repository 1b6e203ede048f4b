// How the senses' shares differ by a field of the documents.
import { FIGURES, TABLES, downloadMenu, load } from "./calls.js";
import { createPicture, lineElement } from "./drawing.js";
import { beside, go } from "./place.js";
import { box, element, empty, fill, heading, keepingFocus, select } from "./widgets.js";

export function changeTab(host, { corpus: { fields } }) {
  const by = select([["", "Compare by…"], ...fields.map((name) => [name, `By ${name}`])], "", { id: "by", ariaLabel: "Field", onchange: () => go({ by: by.value, periods: "", group: "" }) });
  const periods = element("input", { id: "periods", type: "search", maxLength: 200, ariaLabel: "Groups", placeholder: "Groups", title: "Values or ranges, such as 1790..1899, 1945..2021", onchange: () => go({ periods: periods.value.trim(), group: "" }) });
  const download = downloadMenu("changes_file", { ...TABLES, ...FIGURES, html: "Report (.html)" }, () => [`${given.name} by ${given.by}`, given]);
  const tools = box("tools", by, periods, download), body = box("scrolls"), details = box("story");
  let given, shown = {};
  fill(host, tools, body);

  function story(change, sense, groups, place) {
    const group = groups.indexOf(place.group), isOpen = group >= 0 && place.sense === sense.id;
    const cell = (name, at) => element("a", { id: `group-${sense.id}-${at}`, href: beside({ sense: sense.id, group: name }), ariaCurrent: isOpen && at === group ? "true" : null },
      element("bdi", {}, name), element("b", {}, change.shares[at] === null ? "–" : `${Math.round(100 * change.shares[at])}%`));
    const lines = change.lines[group];
    const quoted = isOpen ? [[`${lines.length ? "Clear" : "No"} lines in ${place.group}`, ...lines]] : change.attestations;
    return element("section", { className: sense.colour },
      box("row", heading(sense), element("span", { className: `tag ${change.verdict}` }, change.story)),
      box("chips", ...groups.map(cell)),
      ...quoted.flatMap(([about, ...own]) => [element("h4", {}, about), element("ul", {}, ...own.map((line) => lineElement(line)))]));
  }

  function update(word, place, signal) {
    given = { name: word.name, by: place.by ?? "", periods: place.periods ?? "" };
    [by.value, periods.value, tools.hidden] = [given.by, given.periods, !given.by];
    const key = JSON.stringify([given, word.version]);
    const tell = () => keepingFocus(() => fill(details, ...shown.found.senses.flatMap((change) =>
      word.senses.filter(({ id }) => id === change.id).map((sense) => story(change, sense, shown.found.groups, place)))));
    if (key === shown.key) return tell();
    shown = {};
    if (!fields.length) return fill(body, empty("Nothing to compare by", "These documents have no fields, such as a date or a genre. `senseinduce index --metadata` adds some."));
    if (!given.by) {
      const choices = fields.map((name) => element("a", { className: "button", href: beside({ by: name }) }, name));
      return fill(body, empty("Compare by a field", "See each sense's share over time or between groups, and whether it moved by more than chance.", ...choices));
    }
    load(body, `Comparing by ${given.by}`, "changes", given, signal, (found) => {
      const stage = box("stage"), { headline, notes, picture } = found;
      shown = { key, found };
      fill(body, !picture && element("h2", { id: "headline" }, headline), ...notes.map((note) => element("p", { className: "note" }, note)), picture && stage, picture && details);
      if (picture) createPicture(stage, () => {}).show(picture);
      tell();
    });
  }
  return { update };
}
