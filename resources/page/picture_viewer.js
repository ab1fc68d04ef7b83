// A picture over the whole page, to pinch, drag and double-tap.
import {el} from "./kit.js";

const MOST_ZOOM = 8;
const TAP_ZOOM = 2.5;
const DOUBLE_TAP = 350; // ms
const TAP_SLIP = 10; // px

// Closes the viewer, and returns whether there was one.
export function closeViewer() {
  const viewer = document.querySelector(".viewer");
  if (viewer) viewer.remove();
  return viewer !== null;
}

// Returns the viewer, which is closed by removing it.
export function viewPicture(address, caption) {
  const image = el("img", {src: address, alt: caption || "A picture", draggable: false});
  const stage = el("div.viewer-stage", {}, image);
  const close = el("button", {onclick: () => viewer.remove()}, "Close");
  const viewer = el("div.viewer", {role: "dialog"}, stage, el("footer", {}, el("b.grow", {}, caption), close));
  const fingers = new Map(); // by pointer, where it is from the middle of the stage
  let view = {zoom: 1, x: 0, y: 0};
  let travelled = 0;
  let lastTap = -Infinity;

  function placeOf(event) {
    const box = stage.getBoundingClientRect();
    return {x: event.clientX - box.x - box.width / 2, y: event.clientY - box.y - box.height / 2};
  }

  function grip() {
    const [one, other = one] = fingers.values();
    const spread = Math.hypot(one.x - other.x, one.y - other.y);
    return {x: (one.x + other.x) / 2, y: (one.y + other.y) / 2, spread};
  }

  // Zooms so that what was at one place comes to another, as far as the picture's edges allow.
  function move(from, to, wantedZoom) {
    if (!image.naturalWidth) return;
    const zoom = Math.max(1, Math.min(MOST_ZOOM, wantedZoom));
    const fit = Math.min(stage.clientWidth / image.naturalWidth, stage.clientHeight / image.naturalHeight);
    function along(axis, length, room) {
      const slack = Math.max(0, (length * fit * zoom - room) / 2);
      const wanted = to[axis] - (from[axis] - view[axis]) * zoom / view.zoom;
      return Math.max(-slack, Math.min(slack, wanted));
    }
    const x = along("x", image.naturalWidth, stage.clientWidth);
    const y = along("y", image.naturalHeight, stage.clientHeight);
    view = {zoom, x, y};
    image.style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
  }

  stage.onpointerdown = (event) => {
    stage.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, placeOf(event));
    travelled = fingers.size > 1 ? Infinity : 0;
  };
  stage.onpointermove = (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = grip();
    fingers.set(event.pointerId, placeOf(event));
    const after = grip();
    travelled += Math.hypot(after.x - before.x, after.y - before.y);
    move(before, after, before.spread ? view.zoom * after.spread / before.spread : view.zoom);
  };
  stage.onpointercancel = (event) => fingers.delete(event.pointerId);
  stage.onpointerup = (event) => {
    fingers.delete(event.pointerId);
    if (travelled > TAP_SLIP) return;
    const isSecond = event.timeStamp - lastTap < DOUBLE_TAP;
    lastTap = isSecond ? -Infinity : event.timeStamp;
    if (isSecond) move(placeOf(event), placeOf(event), view.zoom > 1 ? 1 : TAP_ZOOM);
  };
  document.getElementById("phone").append(viewer);
  return viewer;
}
