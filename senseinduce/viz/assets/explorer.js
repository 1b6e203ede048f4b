// The word list, the picture and the concordance. Corpus text enters the page only as text nodes.
const $ = (id) => document.getElementById(id);
const { about, words } = JSON.parse($("data").textContent);
const LISTED = 200;
const picture = createPicture($("stage"), choose);
const state = { entry: null, word: null, view: null, choice: {} };

const linkTo = (entry) => "#" + encodeURIComponent(entry.name);
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// Whole names first, then their beginnings, their middles, and words' forms and labels.
function matches(query) {
  const rank = ({ name, terms }) =>
    [plain(name) === query, plain(name).startsWith(query), plain(name).includes(query), plain(terms).includes(query)]
      .indexOf(true);
  if (!query) return words;
  const ranked = words.map((entry) => [rank(entry), entry]).filter(([place]) => place >= 0);
  return ranked.sort((a, b) => a[0] - b[0]).map(([, entry]) => entry);
}

function listWords() {
  const found = matches(plain($("search").value.trim()));
  $("words").replaceChildren(...found.slice(0, LISTED).map((entry) => {
    return element("li", {}, element("a", { href: linkTo(entry) }, entry.name, shareBar(entry.bar)));
  }));
  const count = found === words ? about : found.length ? `${found.length} of ${about}` : "No word matches";
  $("about").textContent = count + (found.length > LISTED ? `; the first ${LISTED} are listed` : "");
  markCurrentWord();
}

// The list is one stop for the Tab key; the arrow keys move within it.
function markCurrentWord() {
  const links = [...$("words").querySelectorAll("a")];
  const current = links.find((link) => state.entry && link.getAttribute("href") === linkTo(state.entry));
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    link.tabIndex = link === (current ?? links[0]) ? 0 : -1;
  }
}

async function unpack(entry) {
  const bytes = Uint8Array.from(atob(entry.packed), (character) => character.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

async function openWord() {
  const name = new URLSearchParams("name=" + location.hash.slice(1)).get("name");
  const entry = (state.entry = words.find((each) => each.name === name) ?? words[0]);
  const word = await unpack(entry);
  if (entry !== state.entry) return; // another was asked for meanwhile
  Object.assign(state, { word, choice: {} });
  Object.assign($("name"), { textContent: entry.name, href: linkTo(entry) });
  $("summary").textContent = word.summary;
  $("views").replaceChildren(...word.views.map((view) => element("button", { onclick: () => draw(view) }, view)));
  $("views").hidden = word.pictures.length < 2;
  markCurrentWord();
  $("words").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  draw(state.view);
}

function draw(wanted) {
  const { pictures } = state.word;
  const shown = pictures.find(({ view }) => view === wanted) ?? pictures[0];
  state.view = shown.view;
  for (const button of $("views").children) button.ariaPressed = button.textContent === state.view;
  picture.show(shown);
  choose(state.choice);
}

function choose(choice = {}) {
  state.choice = choice;
  picture.select(choice);
  $("shown").textContent = showSenses($("senses"), state.word, choice, choose);
  $("clear").hidden = !choice.sense;
}

function moveThroughWords(event) {
  const stops = [$("search"), ...$("words").querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  } else if (event.key === "Enter" && event.target === $("search")) stops[1]?.click();
}

$("search").oninput = listWords;
$("search").parentElement.onkeydown = moveThroughWords;
$("closer").onclick = () => picture.zoom(1.3);
$("farther").onclick = () => picture.zoom(1 / 1.3);
$("fit").onclick = picture.fit;
$("save").onclick = picture.save;
$("clear").onclick = () => choose();
addEventListener("hashchange", openWord);
addEventListener("keydown", (event) => {
  if (event.key === "Escape") choose();
  if (event.key === "/" && event.target !== $("search")) {
    event.preventDefault();
    $("search").select();
  }
});

listWords();
openWord();
