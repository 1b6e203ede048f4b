// Buttons, menus, dialogs and messages. Text enters the page only as text nodes, through `element`.
import { element } from "./drawing.js";

export { element };
export const $ = (id) => document.getElementById(id);
export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const numberOf = (id) => id.split("#").at(-1);
export const box = (className, ...children) => element("div", { className }, ...children);
export const button = (text, onclick, more) => element("button", { type: "button", onclick, ...more }, text);
export const fill = (host, ...children) => host.replaceChildren(...children.filter(Boolean));
export const badge = (sense) => element("b", { className: `badge ${sense?.colour ?? "none"}` }, sense ? numberOf(sense.id) : "–");
export const heading = (sense) => element("h3", { className: sense.colour }, badge(sense), element("bdi", {}, sense.label));
export const isTyping = (event) => event.target.matches("input:not([type=checkbox]), textarea, select, dialog *");

export const empty = (title, text, ...actions) =>
  box("empty", element("h2", {}, title), text && element("p", {}, text), actions.length > 0 && box("row", ...actions));

export function select(options, value, more) {
  const made = element("select", more, ...options.map(([value, text]) => element("option", { value }, text)));
  made.value = value;
  return made;
}

export const field = (name, control) => element("label", { className: "field" }, element("span", {}, name), control);

// Redraws, and gives the focus back to the control that has taken the place of the focused one.
export function keepingFocus(redraw) {
  const { id } = document.activeElement;
  redraw();
  if (id) $(id)?.focus({ preventScroll: true });
}

export function menu(text, items, more) {
  const list = element("div", { className: "menu", popover: "auto" });
  const opener = button(text, null, { className: "opener", popoverTargetElement: list, ...more });
  list.append(...items.map(([label, act]) => button(label, () => (list.hidePopover(), opener.focus(), act()))));
  list.onbeforetoggle = () => {
    const { bottom, right } = opener.getBoundingClientRect();
    list.style.top = `${Math.max(8, Math.min(bottom + 4, innerHeight - 36 * items.length - 20))}px`;
    list.style.left = `${Math.max(8, right - 240)}px`;
  };
  list.onkeydown = (event) => {
    const next = { ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling }[event.key];
    if (next !== undefined) event.preventDefault();
    next?.focus();
  };
  list.ontoggle = ({ newState }) => newState === "open" && list.firstChild.focus();
  return element("span", {}, opener, list);
}

// A form that stays open, with all that was typed, until `submit` has succeeded.
export function ask(title, verb, controls, submit) {
  const problem = element("p", { className: "problem", role: "alert" });
  const confirm = element("button", { className: "primary" }, verb);
  const form = element("form", {}, element("h2", {}, title), ...controls, problem,
    box("row end", button("Cancel", () => dialog.close()), confirm));
  const dialog = element("dialog", { ariaLabel: title, onclose: () => dialog.remove() }, form);
  form.onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit());
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (confirm.ariaDisabled) return;
    confirm.ariaDisabled = "true";
    try {
      await submit();
      dialog.close();
    } catch (error) {
      problem.textContent = error.message;
    }
    confirm.ariaDisabled = null;
  };
  document.body.append(dialog);
  dialog.showModal();
}

// An error stays until it is closed, or until the next one.
export function tell(message, { isError = false, action } = {}) {
  for (const old of $("tray").querySelectorAll(".toast")) {
    if (old.firstChild.textContent === message || (isError && old.role === "alert")) old.remove();
  }
  const close = button("×", () => toast.remove(), { className: "quiet", ariaLabel: "Close" });
  const toast = element("div", { className: "toast", role: isError ? "alert" : null }, element("p", {}, message), action, close);
  $("tray").append(toast);
  if (!isError) setTimeout(() => toast.remove(), 5000 + 50 * message.length);
}

export function report(error) {
  if (error.name !== "AbortError") tell(error.message, { isError: true });
}
