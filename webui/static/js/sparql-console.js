// Runs a SPARQL query and shows its answer as a table, with the query kept in the address.
import { refusal, request } from "./api.js";
import { counted, element, saveFile } from "./dom.js";
import { visit } from "./navigation.js";

const MOST_ROWS = 1000;
const MOST_CHARACTERS = 200_000;

class SparqlConsole extends HTMLElement {
  connectedCallback() {
    const form = this.querySelector("form");
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      visit(`${location.pathname}?${new URLSearchParams(new FormData(form))}`);
    });
    form.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    });
    if ("run" in this.dataset) this.#run(form);
  }

  async #run(form) {
    const answer = this.querySelector(".answer");
    answer.replaceChildren(element("p", { class: "notice" }, "Running… The first query after indexing takes longer."));
    try {
      const headers = { Accept: "application/sparql-results+json, text/turtle" };
      const response = await request(form.action, { method: "POST", headers, body: new URLSearchParams(new FormData(form)) });
      if (!response.ok) throw await refusal(response);
      const [text, isJson] = [await response.text(), response.headers.get("Content-Type").includes("json")];
      const [title, body] = isJson ? this.#present(JSON.parse(text)) : ["Triples", element("pre", {}, text.slice(0, MOST_CHARACTERS))];
      const save = () => saveFile(isJson ? "answer.json" : "answer.ttl", new Blob([text]));
      const header = element("header", {}, element("h2", {}, title), element("button", { class: "button small", onclick: save }, "Download"));
      const scrolls = body && element("div", { class: "scrolls", tabindex: 0, role: "group", "aria-label": "Answer" }, body);
      answer.replaceChildren(element("section", { class: "card" }, header, scrolls));
    } catch (error) {
      answer.replaceChildren(element("p", { class: "notice bad" }, error.message));
    }
  }

  #present({ head, results, boolean }) {
    if (!results) return [boolean ? "Yes" : "No"];
    const rows = results.bindings;
    if (!rows.length) return ["No rows", element("p", { class: "hint" }, "Loosen a pattern, or start from one of the examples.")];
    const line = (row) => element("tr", {}, ...head.vars.map((name) => element("td", {}, row[name] && this.#term(row[name]))));
    const table = element(
      "table",
      {},
      element("thead", {}, element("tr", {}, ...head.vars.map((name) => element("th", {}, name)))),
      element("tbody", {}, ...rows.slice(0, MOST_ROWS).map(line)),
    );
    return [counted(rows.length, "row") + (rows.length > MOST_ROWS ? `, of which the first ${MOST_ROWS} are shown` : ""), table];
  }

  #term({ type, value }) {
    if (type !== "uri") return typeof value === "string" ? value : JSON.stringify(value);
    const [prefix, start] = Object.entries(JSON.parse(this.dataset.prefixes)).find(([, iri]) => value.startsWith(iri)) ?? [];
    return element("code", { title: value }, prefix ? `${prefix}:${value.slice(start.length)}` : value);
  }
}

customElements.define("sparql-console", SparqlConsole);
