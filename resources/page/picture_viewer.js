// A picture over the whole page, to pinch, drag and double-tap.
import {watchGestures} from "./gestures.js";
import {el} from "./kit.js";

const MOST_ZOOM = 8;
const TAP_ZOOM = 2.5;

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
  let view = {zoom: 1, x: 0, y: 0};

  function fromMiddle([x, y]) {
    return {x: x - stage.clientWidth / 2, y: y - stage.clientHeight / 2};
  }

  // Zooms so that what was at one spot comes to another, as far as the picture's edges allow.
  function move(fromSpot, toSpot, wantedZoom) {
    if (!image.naturalWidth) return;
    const from = fromMiddle(fromSpot);
    const to = fromMiddle(toSpot);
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

  watchGestures(stage, {
    drag: (from, to) => move(from, to, view.zoom),
    pinch: (from, to, factor) => move(from, to, view.zoom * factor),
    doubleTap: (spot) => move(spot, spot, view.zoom > 1 ? 1 : TAP_ZOOM),
  });
  document.getElementById("phone").append(viewer);
  return viewer;
}
