// Short messages at the foot of the window.
import { element } from "./dom.js";

const SECONDS = 4;
const SECONDS_TO_ACT = 12;

export function toast(message, { bad = false, undo } = {}) {
  const shown = element("div", { class: bad ? "toast bad" : "toast" }, message);
  if (undo) shown.append(element("button", { onclick: undo }, "Undo"));
  shown.addEventListener("click", () => shown.remove());
  document.getElementById("toasts").replaceChildren(shown);
  setTimeout(() => shown.remove(), 1000 * (bad || undo ? SECONDS_TO_ACT : SECONDS));
}

export function complain(error) {
  if (error.name !== "AbortError") toast(error.message, { bad: true });
}
