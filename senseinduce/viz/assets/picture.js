
const parsed = (source) => new DOMParser().parseFromString(source, "image/svg+xml").documentElement;

// A word's picture in `stage`. A click or a key on a sense or a clue calls `onPick` with the new choice.
export function createPicture(stage, onPick) {
  const view = viewport(stage, () => select(choice));
  const hint = element("div", { id: "hint", hidden: true });
  let picture, choice = {};
  stage.classList.add("picture");
  const ariaLabel = "The picture. Up and down go through its senses, left and right through their words; +, - and 0 zoom.";
  Object.assign(stage, { tabIndex: 0, role: "group", ariaLabel });
  stage.after(hint);

  function show(data) {
    picture = data;
    hint.hidden = true;
    const whole = parsed(picture.svg), tiles = (picture.tiles ?? []).map(parsed);
    const groups = whole.querySelectorAll(":scope > g");
    for (const copy of tiles.flatMap((tile) => [...tile.querySelectorAll("[data-copy]")])) {
      copy.replaceWith(groups[copy.dataset.copy].cloneNode(true));
    }
    view.show(whole, tiles);
  }

  function select(chosen) {
    choice = chosen;
    for (const group of stage.querySelectorAll("[data-sense], [data-senses]")) {
      const { sense, senses, word } = group.dataset;
      const owners = senses ? JSON.parse(senses) : [sense];
      group.classList.toggle("dim", Boolean(choice.sense) && !owners.includes(choice.sense));
      group.classList.toggle("chosen", Boolean(choice.clue) && word === choice.clue);
    }
    if (choice.sense && !stage.querySelector(":focus")) scrollToChoice();
  }

  // Only the stage scrolls, and only if the sense is out of its sight.
  function scrollToChoice() {
    const middle = (part) => part.getBoundingClientRect().y + part.getBoundingClientRect().height / 2;
    const offsets = [...stage.querySelectorAll("[data-sense][data-hint]:not(.dim)")].map((group) => middle(group) - middle(stage));
    if (offsets.every((offset) => Math.abs(offset) > stage.clientHeight / 2)) stage.scrollBy(0, offsets[0] ?? 0);
  }

  function pick({ target }) {
    const { sense, word: clue } = target.closest("[data-sense]")?.dataset ?? {};
    onPick(toggled(choice, { sense, clue }));
  }

  function save() {
    const href = URL.createObjectURL(new Blob([picture.svg], { type: "image/svg+xml" }));
    element("a", { href, download: `${picture.name} ${picture.view}.svg`.replaceAll(" ", "-") }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  // Below the point, or above it at the window's foot.
  function showHint(text, x, y) {
    Object.assign(hint, { hidden: !text, textContent: text || "" });
    const { clientWidth, clientHeight } = document.documentElement, { offsetWidth, offsetHeight } = hint;
    hint.style.left = Math.max(Math.min(x + 14, clientWidth - offsetWidth - 8), 4) + "px";
    hint.style.top = (y + 22 + offsetHeight < clientHeight ? y + 18 : y - 18 - offsetHeight) + "px";
  }

  // The picture is one stop for the Tab key. Its own stops are each sense's name, and then its words.
  function move(step, isBySense) {
    const groups = [...stage.querySelectorAll("[data-sense][data-hint]:has(text)")];
    const stops = [...Map.groupBy(groups, (group) => group.dataset.sense).values()]
      .flatMap(([name, ...rest]) => [name, ...rest.filter((group) => group.dataset.word)]);
    const at = stops.indexOf(document.activeElement);
    const ahead = step > 0 ? stops.slice(at + 1) : stops.slice(0, Math.max(at, 0)).reverse();
    const next = ahead.find((group) => !isBySense || !group.dataset.word);
    if (!next) return;
    Object.assign(next, { tabIndex: -1, role: "button", ariaLabel: next.dataset.hint });
    next.focus({ preventScroll: true });
  }

  // All of it if there is room, and its first text in any case.
  function reveal(group) {
    const text = group.querySelector("text");
    for (const part of [group, text]) part.scrollIntoView({ block: "nearest", inline: "nearest" });
    const { x, y, height } = text.getBoundingClientRect();
    showHint(group.dataset.hint, x, y + height / 2);
  }

  const keys = {
    ArrowLeft: () => move(-1, false),
    ArrowRight: () => move(1, false),
    ArrowUp: () => move(-1, true),
    ArrowDown: () => move(1, true),
    Enter: pick,
    " ": pick,
    "+": () => view.zoom(1.3),
    "=": () => view.zoom(1.3),
    "-": () => view.zoom(1 / 1.3),
    0: view.fit,
  };
  stage.onkeydown = (event) => {
    if (!picture || !keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key](event);
    if (stage.querySelector(":focus")) reveal(document.activeElement);
  };
  stage.onclick = pick;
  stage.onpointermove = ({ pointerType, target, clientX, clientY }) =>
    showHint(pointerType !== "touch" && target.closest("[data-hint]")?.dataset.hint, clientX, clientY);
  for (const type of ["pointerleave", "focusout"]) stage.addEventListener(type, () => (hint.hidden = true));

  return { show, select, save, fit: view.fit, zoom: view.zoom };
}
