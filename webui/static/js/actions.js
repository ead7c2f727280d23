// A button or a form with data-api calls that route, shows data-done, offers data-undo, and refreshes the page or goes to data-opens.
import { call } from "./api.js";
import { refresh, visit } from "./navigation.js";
import { complain, toast } from "./toasts.js";

/** In `undo` and `opens`, or as the whole of `done`, a name in braces stands for that field of the answer. */
export async function act(route, body, { done, undo, opens } = {}) {
  try {
    const answer = await call(route, body);
    document.dispatchEvent(new Event("acted"));
    const filled = (address) => address?.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(answer[name]));
    await (opens ? visit(filled(opens)) : refresh());
    const reverse = filled(undo);
    const notes = answer?.summary ? [] : (answer?.notes?.slice(0, 3) ?? []);
    if (done) toast([done.replace(/^{(\w+)}$/, (_, name) => answer[name]), ...notes].join(" "), { undo: reverse && (() => act(reverse, undefined, { done: "Undone." })) });
  } catch (error) {
    complain(error);
  }
}

export function correct(correction, done) {
  return act("POST /api/corrections", correction, { done, undo: "DELETE /api/corrections/{id}" });
}

/** A field that was empty and still is says nothing. */
function valueOf(field) {
  if (field.type === "checkbox") return field.checked || field.defaultChecked ? field.checked : undefined;
  if (field.type === "file") return field.files[0];
  if (!field.value && !("lines" in field.dataset && field.defaultValue)) return undefined;
  return "lines" in field.dataset ? linesOf(field.value) : field.value;
}

function linesOf(text) {
  return text.split("\n").map((line) => line.trim()).filter(Boolean);
}

/** For a form with data-changes: only what the user changed, so that a stale page undoes nobody's work. */
function changesOf(field) {
  const { name, value, defaultValue } = field;
  if (field.type === "checkbox") return field.checked === field.defaultChecked ? [] : [[name, field.checked]];
  if (!("lines" in field.dataset)) return value === defaultValue ? [] : [[name, value || field.placeholder]];
  const only = (first, second) => linesOf(first).filter((line) => !linesOf(second).includes(line));
  return [[name, only(value, defaultValue)], [`remove_${name}`, only(defaultValue, value)]];
}

async function run(source) {
  const { api, body, confirm: question } = source.dataset;
  if (source.ariaBusy || (question && !confirm(question))) return;
  const fields = [...(source.elements ?? [])].filter((field) => field.name);
  const said = "changes" in source.dataset ? fields.flatMap(changesOf) : fields.map((field) => [field.name, valueOf(field)]);
  const entries = said.filter(([, value]) => value !== undefined);
  const { file, ...values } = { ...JSON.parse(body ?? "{}"), ...Object.fromEntries(entries) };
  source.ariaBusy = "true";
  if (file) await act(`${api}?${new URLSearchParams({ ...values, file_name: file.name })}`, file, source.dataset);
  else await act(api, Object.keys(values).length ? values : undefined, source.dataset);
  source.ariaBusy = null;
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-api]");
  if (button) run(button);
});

document.addEventListener("submit", (event) => {
  if (!("api" in event.target.dataset)) return;
  event.preventDefault();
  run(event.target);
});
