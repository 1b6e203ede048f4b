
const GLIMPSE = 2; // lines of each sense, until one is chosen

// The senses' shares as one thin bar.
export function shareBar(senses) {
  const parts = senses.map(({ colour, share }) => element("i", { className: colour, style: `flex:${share * 100}` }));
  return element("span", { className: "bar" }, ...parts);
}

// A line's sides are plain text, a word of note, its lemma, plain text, and so on.
const holds = (line, lemma) =>
  line.clues.includes(lemma) ||
  [line.before, line.after].some((side) => side.some((piece, at) => at % 3 === 2 && piece === lemma));

// A concordance line, in the colour of the nearest element that has a sense's class.
export function lineElement(line, clue) {
  const side = (pieces) => pieces.map((piece, at) => {
    if (at % 3 !== 1) return at % 3 ? "" : piece;
    const lemma = pieces[at + 1];
    const className = lemma === clue ? "chosen" : line.clues.includes(lemma) ? "deciding" : "";
    return className ? element("span", { className }, piece) : piece;
  });
  const text = element("p", { dir: line.direction }, ...side(line.before), element("mark", {}, line.word), ...side(line.after));
  const decided = line.clues.length ? " · decided by " + line.clues.join(", ") : "";
  const source = element("small", {}, element("cite", { dir: "auto" }, line.source), decided, line.chosen && " · chosen");
  return element("li", { className: "line" }, text, source);
}

// A sense's heading, which is a button, what is known of it, and then `children`.
export function senseElement(sense, choice, onPick, ...children) {
  const fact = (name, text) => text && element("p", { className: "about" }, element("b", {}, name + " "), element("bdi", {}, text));
  const onclick = () => onPick(toggled(choice, { sense: sense.id }));
  const heading = element("button", { onclick, value: sense.id, ariaPressed: sense.id === choice.sense },
    element("span", { className: "share" }, sense.percent), element("bdi", {}, sense.label), element("small", {}, sense.id));
  return element("section", { className: `sense ${sense.colour}${sense.depth ? " subsense" : ""}`, style: `--depth:${sense.depth ?? 0}` },
    element("h2", {}, heading),
    sense.definition && element("p", { className: "definition", dir: "auto" }, sense.definition),
    fact("Subsense of", sense.parent),
    fact("Note", sense.note),
    fact("WordNet", sense.wordnet),
    fact("Related", sense.related.join(", ")),
    ...children);
}

// Fills `host` with a word's senses and the lines that `choice` asks for. Returns what it shows, in words.
export function showSenses(host, word, choice, onPick) {
  const { sense, clue } = choice;
  // A word of a method's own graph need not be in any line. Then its sense's lines are shown.
  const isFound = Boolean(clue) && word.senses.some((each) => each.lines.some((line) => holds(line, clue)));
  const isUnder = ({ parent }) => Boolean(parent) && (parent === sense || isUnder(word.senses.find(({ id }) => id === parent)));
  const linesOf = (each) => {
    if (isFound) return each.lines.filter((line) => holds(line, clue));
    if (sense) return each.id === sense || isUnder(each) ? each.lines : [];
    return each.lines.slice(0, word.senses.length > 1 ? GLIMPSE : undefined);
  };
  const shown = word.senses
    .map((each) => [each, linesOf(each)])
    .filter(([each, lines]) => lines.length || !sense || each.id === sense)
    .sort(([a], [b]) => (b.id === sense) - (a.id === sense));
  const section = ([each, lines]) => {
    const rest = sense ? 0 : each.lines.length - lines.length;
    const onclick = () => onPick({ sense: each.id });
    return senseElement(each, choice, onPick,
      element("ul", {}, ...lines.map((line) => lineElement(line, clue))),
      rest > 0 && element("button", { className: "more", onclick, value: each.id, tabIndex: -1 }, `${rest} more`));
  };
  const focused = host.querySelector("button:focus")?.value;
  host.replaceChildren(...word.notes.map((note) => element("p", { className: "note" }, note)), ...shown.map(section));
  host.scrollTop = 0;
  [...host.querySelectorAll("h2 button")].find((button) => button.value === focused)?.focus();

  if (!sense) return "Click a sense or a word to filter";
  const count = shown.reduce((sum, [, lines]) => sum + lines.length, 0);
  const filter = isFound ? `with “${clue}”` : `of ${sense}${clue ? `; none has “${clue}”` : ""}`;
  return `${count === 1 ? "1 line" : `${count} lines`} ${filter}`;
}

