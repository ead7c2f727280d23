// Adds any concept of the ontology to a document's tags.
import { correct } from "./actions.js";
import { get } from "./api.js";
import { combobox, senseOption } from "./combobox.js";

class TagPicker extends HTMLElement {
  connectedCallback() {
    const document = Number(this.dataset.document);
    this.classList.add("completing");
    combobox(this.querySelector("input"), this, {
      find: async (prefix) => (prefix.trim() ? get("/api/concepts", { prefix }) : []),
      show: senseOption,
      pick: ({ id, label }) => correct({ document, action: "add", concept: id }, `“${label}” is added.`),
    });
  }
}

customElements.define("tag-picker", TagPicker);
