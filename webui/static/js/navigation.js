// Follows links and forms within a page without reloading it: the server renders, and <main> is swapped.
import { request } from "./api.js";
import { complain } from "./toasts.js";

// Servers and proxies refuse longer addresses, so a form with more to say is posted.
const LONGEST_ADDRESS = 6000;

let pending = null;
let shown = location.search;
let posted;

async function load(url, options) {
  const response = await request(url, { headers: { Accept: "text/html" }, ...options });
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** Swap an element, keeping what is open, scrolled and in focus, and text typed since `typedBefore`. */
function replace(old, fresh, typedBefore) {
  for (const details of old.querySelectorAll("details[id]")) {
    const twin = fresh.ownerDocument.getElementById(details.id);
    if (twin && (details.open || !twin.matches(".more"))) twin.open = details.open;
  }
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  fresh.querySelector("[autofocus]")?.removeAttribute("autofocus");
  const scrolled = [...old.querySelectorAll("textarea[id], .text[id]")].map((each) => [each.id, each.scrollTop]);
  old.replaceWith(fresh);
  for (const [id, top] of scrolled) document.getElementById(id)?.scrollTo({ top });
  if (!focused) return;
  const twin = document.getElementById(focused.id) ?? document.querySelector("main");
  twin.focus({ preventScroll: true });
  if (!twin.matches("input:not([type])")) return;
  if (typedBefore !== undefined && focused.value !== typedBefore) {
    twin.value += focused.value.startsWith(typedBefore) ? focused.value.slice(typedBefore.length) : focused.value;
    twin.dispatchEvent(new Event("input"));
  }
  twin.setSelectionRange(twin.value.length, twin.value.length);
}

export async function visit(url, { push = true, body } = {}) {
  pending?.abort();
  const mine = (pending = new AbortController());
  const main = document.querySelector("main");
  const typedBefore = document.activeElement.value;
  main.setAttribute("aria-busy", "true");
  try {
    const page = await load(url, { signal: mine.signal, method: body ? "POST" : "GET", body });
    const problem = page.querySelector("[data-error]") ?? (!page.querySelector("main") && page.body);
    if (problem) throw new Error(problem.textContent);
    if (push && new URL(url, location).href !== location.href) history.pushState(null, "", url);
    [shown, posted] = [location.search, body];
    document.title = page.title;
    replace(main, page.querySelector("main"), typedBefore);
    document.getElementById("announcer").textContent = document.querySelector("[data-announce]")?.textContent ?? "";
  } catch (error) {
    complain(error);
  } finally {
    if (pending === mine) {
      pending = null;
      main.removeAttribute("aria-busy");
    }
  }
}

export function refresh() {
  return visit(location.href, { push: false, body: posted });
}

/** Update the parts of the page that follow the indexing, unless the user is at work in one. */
export async function refreshLive() {
  const parts = [...document.querySelectorAll("[data-live]")];
  if (!parts.length) return true;
  const page = await load(location.href);
  const inUse = (part) => part.querySelector(".menu[open], :active") || !part.isConnected;
  if (parts.some(inUse)) return false;
  for (const part of parts) {
    const fresh = page.getElementById(part.id);
    if (fresh) replace(part, fresh);
  }
  return true;
}

function isThisPage(url) {
  return url.origin === location.origin && url.pathname === location.pathname && !url.hash;
}

document.addEventListener("click", async (event) => {
  const link = event.target.closest("main a[href]:not([download])");
  if (!link || event.defaultPrevented) return;
  const modified = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
  if (modified && !link.dataset.toggle) return;
  const url = new URL(modified ? link.dataset.toggle : link.getAttribute("href"), location);
  // Another concept is another page, to be read from its top.
  if (!isThisPage(url) || url.searchParams.get("id") !== new URLSearchParams(location.search).get("id")) return;
  event.preventDefault();
  await visit(url);
  if (link.matches("[data-then-type], .chip *")) document.getElementById("q")?.focus();
  if (!link.closest(".map")) scrollTo({ top: 0, behavior: "top" in link.dataset ? "instant" : "smooth" });
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  const url = new URL(form.action);
  if (event.defaultPrevented || "api" in form.dataset || !isThisPage(url)) return;
  event.preventDefault();
  const fields = new URLSearchParams(new FormData(form));
  for (const field of form.querySelectorAll("[data-default]:checked")) fields.delete(field.name);
  if (String(fields).length > LONGEST_ADDRESS && form.method === "post") visit(url, { body: fields });
  else visit(`${url.pathname}?${fields}`);
});

// A link with data-sets puts a value into a field of a form, and submits that.
document.addEventListener("click", (event) => {
  const [name, value] = event.target.closest("[data-sets]")?.dataset.sets.split("=") ?? [];
  if (!name) return;
  event.preventDefault();
  const [field] = document.getElementsByName(name);
  field.value = value;
  field.form.requestSubmit();
});

document.addEventListener("change", (event) => {
  if (event.target.matches("[data-submit]")) event.target.form.requestSubmit();
});

addEventListener("popstate", () => {
  if (location.search !== shown) visit(location.href, { push: false });
});
