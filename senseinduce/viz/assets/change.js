// A click on a period, in the figure or among the buttons, shows its lines.
document.addEventListener("click", ({ target }) => {
  const chosen = target.closest("[data-group]");
  if (!chosen) return;
  const section = chosen.closest("section");
  const { group } = chosen.dataset;
  for (const lines of section.querySelectorAll("[data-lines]")) {
    lines.hidden = lines.dataset.lines !== group;
  }
  for (const each of section.querySelectorAll("[data-group]")) {
    each.setAttribute("aria-pressed", each.dataset.group === group);
  }
});
