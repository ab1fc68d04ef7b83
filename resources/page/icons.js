// The page's own icons: strokes on a square of 24.

const SVG = "http://www.w3.org/2000/svg";
const STROKES = {
  sheet: "M12 4a4 4 0 1 0 0 8a4 4 0 0 0 0-8M4.5 20.5c.5-4 3.5-5.5 7.5-5.5s7 1.5 7.5 5.5",
  map: "M3 6l6-2l6 2l6-2v14l-6 2l-6-2l-6 2zM9 4v14M15 6v14",
  turns: "M3.5 3.5l4 2.5l-4 2.5zM11 6h10M11 12h10M11 18h10M5 12h1M5 18h1",
  log: "M12 2.5l8.5 4.75v9.5L12 21.5l-8.5-4.75v-9.5zM12 7.5l4.5 8h-9z",
  handouts: "M4 4h16v16H4zM4 17l5-5l4 4l2.5-2.5L20 18M15.5 8.5h.1",
  note: "M6 3h8l4 4v14H6zM9 10h6M9 13.5h6M9 17h4",
  target: "M12 6a6 6 0 1 0 0 12a6 6 0 0 0 0-12M12 2.5V6M12 18v3.5M2.5 12H6M18 12h3.5M12 11a1 1 0 1 0 0 2a1 1 0 0 0 0-2",
  whole: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  dice: "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2M8 8.2h.5v.5H8zM11.8 11.8h.5v.5h-.5zM15.5 15.3h.5v.5h-.5z",
  close: "M6 6l12 12M18 6L6 18",
  down: "M12 5v14M6 13l6 6l6-6",
};

export function icon(name) {
  const drawing = document.createElementNS(SVG, "svg");
  drawing.setAttribute("viewBox", "0 0 24 24");
  drawing.setAttribute("class", "icon");
  drawing.setAttribute("aria-hidden", "true");
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", STROKES[name] || "");
  drawing.append(path);
  return drawing;
}
