// Talking to the server. It answers in lines of JSON: any steps and notes, then a result or an error.
import { $, box, button, element, empty, fill, menu, report, tell } from "./widgets.js";

const GONE = "The workbench is not running. All that was shown as saved is safe. Start it again, and open its new link.";

export async function call(name, given = {}, { signal, onStep } = {}) {
  const body = JSON.stringify(given, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
  try {
    const response = await fetch(`calls/${name}`, { method: "POST", body, signal });
    if (!response.ok) throw new Error(await response.text());
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "", last = { error: GONE };
    for (let piece; (piece = (await reader.read()).value) !== undefined;) {
      const lines = (rest + piece).split("\n");
      rest = lines.pop();
      for (const event of lines.map((line) => JSON.parse(line))) {
        if (event.note) tell(event.note);
        else if (event.step) onStep?.(event);
        else last = event;
      }
    }
    signal?.throwIfAborted();
    if ("error" in last) throw new Error(last.error);
    return last.result;
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof TypeError ? new Error(GONE) : error;
  }
}

// A call, and a card that shows its progress and can cancel it. The card goes when the call ends.
export function task(title, name, given, signal) {
  const own = new AbortController();
  const step = element("small", {}, "Working"), bar = element("progress", { ariaLabel: title });
  const cancel = () => own.abort();
  const card = box("task", box("", element("b", {}, title), step), button("Cancel", cancel), bar);
  const onStep = ({ step: text, done, total }) => {
    const isCounted = total > 1 && done < total;
    step.textContent = isCounted ? `${text}: ${Math.floor((100 * done) / total)}%` : done ? "Working" : text;
    if (isCounted) bar.value = done / total;
    else bar.removeAttribute("value");
  };
  const either = AbortSignal.any([own.signal, signal].filter(Boolean));
  return { card, cancel, done: call(name, given, { signal: either, onStep }).finally(() => card.remove()) };
}

// For work that goes on wherever the user goes.
export function inTray(title, name, given) {
  const { card, done } = task(title, name, given);
  $("tray").append(card);
  return done;
}

// Fills `host` with progress, and then by `draw`; or with why not, and a way to try again.
export async function load(host, title, name, given, signal, draw) {
  const { card, done } = task(title, name, given, signal);
  const slow = setTimeout(() => signal.aborted || fill(host, card), 250);
  host.ariaBusy = "true";
  let result;
  try {
    result = await done;
  } catch (error) {
    const again = button("Try again", () => load(host, title, name, given, signal, draw));
    const isCancelled = error.name === "AbortError";
    if (!signal.aborted) fill(host, empty(isCancelled ? "Cancelled" : "Nothing to show", !isCancelled && error.message, again));
    return;
  } finally {
    clearTimeout(slow);
    if (!signal.aborted) host.ariaBusy = null;
  }
  draw(result);
}

export const TABLES = { csv: "Table (.csv)", xlsx: "Workbook (.xlsx)", jsonl: "JSON Lines" };
export const FIGURES = { svg: "Figure (.svg)", png: "Figure (.png)", pdf: "Figure (.pdf)" };
export const DICTIONARIES = { tei: "TEI Lex-0", dmlex: "DMLex XML", lmf: "WN-LMF" };

// `what` gives the file's name and the call's arguments, as they are at the click.
export function downloadMenu(name, formats, what, text = "Download") {
  const save = async (format) => {
    const [stem, given] = what();
    const ticket = await inTray("Preparing the download", name, { ...given, format });
    const download = `${stem}.${format in DICTIONARIES ? `${format}.xml` : format}`.replaceAll(" ", "-");
    element("a", { href: `downloads/${ticket}`, download }).click();
  };
  return menu(text, Object.entries(formats).map(([format, label]) => [label, () => save(format).catch(report)]));
}
