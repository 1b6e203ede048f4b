
// A word's picture in `stage`. A click or a key on a sense or a clue calls `onPick` with the new choice.
export function createPicture(stage, onPick) {
  const view = viewport(stage);
  const hint = element("div", { id: "hint", hidden: true });
  let picture, choice = {};
  stage.classList.add("picture");
  Object.assign(stage, { tabIndex: 0, role: "group", ariaLabel: "The picture. Arrow keys move it; +, - and 0 zoom." });
  stage.after(hint);

  function show(data) {
    picture = data;
    const svg = new DOMParser().parseFromString(picture.svg, "image/svg+xml").documentElement;
    for (const node of svg.querySelectorAll("[data-word]")) {
      node.setAttribute("tabindex", 0);
      node.setAttribute("role", "button");
    }
    view.show(svg);
    hint.hidden = true;
    select(choice);
  }

  function select(chosen) {
    choice = chosen;
    for (const group of stage.querySelectorAll("[data-sense]")) {
      group.classList.toggle("dim", Boolean(choice.sense) && group.dataset.sense !== choice.sense);
      group.classList.toggle("chosen", Boolean(choice.clue) && group.dataset.word === choice.clue);
    }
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

  stage.onclick = pick;
  stage.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    pick(event);
  };
  stage.onpointermove = (event) => {
    const text = event.pointerType !== "touch" && event.target.closest("[data-hint]")?.dataset.hint;
    Object.assign(hint, { hidden: !text, textContent: text || "" });
    hint.style.left = Math.min(event.clientX + 14, innerWidth - hint.offsetWidth - 8) + "px";
    hint.style.top = event.clientY + 18 + "px";
  };
  stage.onpointerleave = () => (hint.hidden = true);

  return { show, select, save, fit: view.fit, zoom: view.zoom };
}
