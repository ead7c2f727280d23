// Lets an SVG drawing be zoomed, panned and saved as a file that needs no style sheet.
import { saveFile } from "./dom.js";

const DRAG_PIXELS = 4;
const [LEAST_ZOOM, MOST_ZOOM] = [0.4, 8];
const PAINT = ["fill", "stroke", "stroke-width", "stroke-linecap", "stroke-linejoin", "stroke-dasharray", "opacity"];
const TYPE = ["font-family", "font-size", "font-weight", "text-anchor", "paint-order"];

/** Calls `move(dx, dy)` while the pointer drags, and keeps the drag from ending as a click on a link. */
export function onDrag(target, move) {
  let [last, dragged] = [null, false];
  target.addEventListener("pointerdown", (event) => ([last, dragged] = [event, false]));
  target.addEventListener("pointermove", (event) => {
    if (!last || !event.buttons || !event.isPrimary) return;
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    if (!dragged && Math.hypot(dx, dy) < DRAG_PIXELS) return;
    target.setPointerCapture(event.pointerId);
    [last, dragged] = [event, true];
    move(dx, dy);
  });
  target.addEventListener("pointerup", () => (last = null));
  target.addEventListener("click", (event) => dragged && event.detail && event.preventDefault());
  target.addEventListener("dragstart", (event) => event.preventDefault());
}

/** Drawing programs know rgb(), but not the colour spaces that browsers compute in. */
function plainColour(value) {
  if (!/^(oklab|color)\(/.test(value)) return value;
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  canvas.fillStyle = value;
  canvas.fillRect(0, 0, 1, 1);
  return `rgb(${canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).join(", ")})`;
}

function standalone(svg, viewBox) {
  const copy = svg.cloneNode(true);
  const twins = copy.querySelectorAll("*");
  svg.querySelectorAll("*").forEach((original, place) => {
    const [style, twin] = [getComputedStyle(original), twins[place]];
    for (const name of ["class", "id", "href", "data-toggle"]) twin.removeAttribute(name);
    const names = twin.matches("text") ? [...PAINT, ...TYPE] : PAINT;
    for (const name of names) twin.setAttribute(name, plainColour(style.getPropertyValue(name)));
  });
  const ground = document.createElementNS(svg.namespaceURI, "rect");
  ["x", "y", "width", "height"].forEach((name, place) => ground.setAttribute(name, viewBox.split(" ")[place]));
  ground.setAttribute("fill", getComputedStyle(svg.closest(".card")).backgroundColor);
  copy.prepend(ground);
  copy.setAttribute("viewBox", viewBox);
  return new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
}

// A click redraws the page. If the drawing is the same, it stays zoomed as it was.
let left = {};

class ZoomView extends HTMLElement {
  disconnectedCallback() {
    const svg = this.querySelector(".drawing");
    left = { whole: this.whole, view: svg.getAttribute("viewBox"), moved: svg.matches(".moved") };
  }

  connectedCallback() {
    const svg = this.querySelector(".drawing");
    const [view, whole] = [svg.viewBox.baseVal, svg.getAttribute("viewBox")];
    const wholeWidth = view.width;
    this.whole = whole;
    if (left.whole === whole) {
      svg.setAttribute("viewBox", left.view);
      svg.classList.toggle("moved", left.moved);
    }

    function zoom(wanted, about = { x: view.x + view.width / 2, y: view.y + view.height / 2 }) {
      const now = wholeWidth / view.width;
      const factor = Math.min(Math.max(now * wanted, LEAST_ZOOM), MOST_ZOOM) / now;
      view.x = about.x - (about.x - view.x) / factor;
      view.y = about.y - (about.y - view.y) / factor;
      view.width /= factor;
      view.height /= factor;
      svg.classList.add("moved");
    }

    onDrag(svg, (dx, dy) => {
      if (svg.matches(".solid")) return;
      const scale = svg.getScreenCTM().a;
      view.x -= dx / scale;
      view.y -= dy / scale;
    });
    // The plain wheel is left to scroll the page. A pinch on a touchpad arrives with Ctrl held.
    svg.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const about = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
      zoom(Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 150), about);
    }, { passive: false });
    this.addEventListener("click", (event) => {
      const order = event.target.closest("button")?.dataset ?? {};
      if (order.zoom) zoom(Number(order.zoom));
      if (order.save) saveFile(order.save, standalone(svg, whole));
      if ("fit" in order) {
        svg.setAttribute("viewBox", whole);
        svg.classList.remove("moved");
      }
    });
  }
}

customElements.define("zoom-view", ZoomView);
