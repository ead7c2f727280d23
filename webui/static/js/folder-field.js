// Completes the path of a folder on the server.
import { get } from "./api.js";
import { combobox } from "./combobox.js";
import { element } from "./dom.js";

class FolderField extends HTMLElement {
  connectedCallback() {
    const input = this.querySelector("input");
    this.classList.add("completing");
    combobox(input, this, {
      find: (prefix) => get("/api/folders", { prefix }),
      show: (path) => [element("span", {}, path)],
      pick(path) {
        input.value = path;
        input.dispatchEvent(new Event("input"));
      },
    });
  }
}

customElements.define("folder-field", FolderField);
