// The word list, the picture and the concordance. The address holds the place, and the page follows it.
const $ = (id) => document.getElementById(id);
const { about, words } = JSON.parse($("data").textContent);
const LISTED = 200;
const picture = createPicture($("stage"), choose);
const state = { entry: null, word: null, view: undefined, choice: {}, picture: null };

// Such as #bass?view=map&sense=bass%232
function addressOf(name, view, { sense, clue } = {}) {
  const query = new URLSearchParams(Object.entries({ view, sense, clue }).filter(([, value]) => value));
  return "#" + encodeURIComponent(name) + (query.size ? `?${query}` : "");
}

function readAddress() {
  const [, name, query] = location.hash.match(/^#?([^?]*)(.*)/);
  // Unlike decodeURIComponent, this bears a stray percent sign.
  const decoded = new URLSearchParams("name=" + name.replace(/[+&]/g, encodeURIComponent)).get("name");
  return { ...Object.fromEntries(new URLSearchParams(query)), name: decoded.trim() };
}

function choose(choice = {}, view = state.view) {
  if (state.entry) location.hash = addressOf(state.entry.name, view, choice);
}

let listed = [];
function listWords() {
  const typed = $("search").value.trim();
  const found = typed ? search(words, typed) : words.map((entry) => ({ entry }));
  listed = found.slice(0, LISTED);
  $("words").replaceChildren(...listed.map(({ entry, why }) =>
    element("li", {}, element("a", {}, entry.name, shareBar(entry.senses), why && element("small", { title: why }, why)))));
  const count = !typed ? about : found.length ? `${found.length} of ${about}` : "No word matches";
  $("about").textContent = count + (found.length > LISTED ? `; the first ${LISTED} are listed` : "");
  markCurrentWord();
}

// The links keep the view. The list is one stop for the Tab key; the arrow keys move within it.
function markCurrentWord() {
  const current = listed.findIndex(({ entry }) => entry === state.entry);
  for (const [at, link] of $("words").querySelectorAll("a").entries()) {
    link.href = addressOf(listed[at].entry.name, state.view, listed[at]);
    link.ariaCurrent = at === current ? "page" : null;
    link.tabIndex = at === Math.max(current, 0) ? 0 : -1;
  }
}

async function unpack(entry) {
  const bytes = Uint8Array.from(atob(entry.packed), (character) => character.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

async function followAddress() {
  const address = location.hash, { name, view, sense, clue } = readAddress();
  const exact = name ? words.find((entry) => entry.name === name) : words[0];
  const found = exact ? [{ entry: exact, isNamed: true }] : search(words, name);
  if (!found[0]?.isNamed) return showMissing(name, found);
  const { entry } = found[0];
  if (entry !== state.entry) {
    const word = await unpack(entry);
    if (address !== location.hash) return; // another was asked for meanwhile
    showWord(entry, word);
  }
  const id = sense ?? found[0].sense;
  state.view = view;
  state.choice = state.word.senses.some((each) => each.id === id) ? { sense: id, clue } : {};
  markCurrentWord();
  showView();
  picture.select(state.choice);
  $("shown").textContent = showSenses($("senses"), state.word, state.choice, choose);
  $("clear").hidden = !state.choice.sense;
}

function showHeading(name, summary, isMissing) {
  Object.assign($("name"), { textContent: name, href: addressOf(name) });
  $("summary").textContent = summary;
  for (const id of ["views", "stage", "tools"]) $(id).hidden = isMissing;
  $("missing").hidden = !isMissing;
}

function showWord(entry, word) {
  Object.assign(state, { entry, word });
  showHeading(entry.name, word.summary, false);
  const button = ({ view }) => element("button", { onclick: () => choose(state.choice, view) }, view);
  $("views").replaceChildren(...word.pictures.map(button));
  $("views").hidden = word.pictures.length < 2;
  markCurrentWord();
  $("words").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function showView() {
  const { pictures } = state.word;
  const wanted = pictures.find(({ view }) => view === state.view) ?? pictures[0];
  if (wanted === state.picture) return;
  for (const button of $("views").children) {
    button.ariaPressed = button.textContent === wanted.view;
    button.tabIndex = button.textContent === wanted.view ? 0 : -1;
  }
  picture.show((state.picture = wanted));
}

function showMissing(name, near) {
  Object.assign(state, { entry: null, word: null, choice: {} });
  showHeading(name, "", true);
  const links = near.slice(0, 8).map((match) => element("a", { href: addressOf(match.entry.name, state.view, match) }, match.entry.name));
  $("missing").replaceChildren(
    element("p", {}, `“${name}” is not in this page, which has ${words.length === 1 ? "1 word" : `${words.length} words`}.`),
    element("p", {}, links.length > 0 && "Perhaps: ", ...links));
  for (const id of ["senses", "shown"]) $(id).replaceChildren();
  $("clear").hidden = true;
  markCurrentWord();
}

function moveThroughWords(event) {
  const isInBox = event.target === $("search");
  const stops = [$("search"), ...$("words").querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1, ...(!isInBox && { ArrowRight: 1, ArrowLeft: -1 }) }[event.key];
  if (step && !event.altKey) {
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  } else if (event.key === "Enter" && isInBox) stops[1]?.click();
}

// A row of buttons is one stop for the Tab key, too.
function moveThroughButtons(event) {
  const next = { ArrowRight: event.target.nextElementSibling, ArrowLeft: event.target.previousElementSibling }[event.key];
  if (!next || event.altKey) return;
  for (const button of event.currentTarget.children) button.tabIndex = button === next ? 0 : -1;
  next.focus();
}

function showAll() {
  // The button is about to vanish, and the focus must not go with it.
  if ($("clear").matches(":focus-visible")) $("senses").querySelector("button").focus();
  choose();
}

$("search").oninput = listWords;
$("search").parentElement.onkeydown = moveThroughWords;
$("views").onkeydown = $("tools").onkeydown = moveThroughButtons;
for (const id of ["farther", "fit", "save"]) $(id).tabIndex = -1;
$("closer").onclick = () => picture.zoom(1.3);
$("farther").onclick = () => picture.zoom(1 / 1.3);
$("fit").onclick = picture.fit;
$("save").onclick = picture.save;
$("jump").onclick = () => $("senses").scrollIntoView();
$("clear").onclick = showAll;
addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && state.choice.sense) showAll();
  if (event.key === "/" && event.target !== $("search")) {
    event.preventDefault();
    $("search").focus();
    $("search").select();
  }
});

listWords();
followAddress();
