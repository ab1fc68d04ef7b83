// Which part of the map the phone looks at. Spots are in the pane's pixels, points in the scene's.

const USUAL_CELLS = 8; // across the pane's shorter side
const LARGEST_CELL = 130; // pixels
const LARGEST_STAGE = 4; // times the size at which it fits
const GLIDE_TIME = 220; // ms

const between = (least, value, most) => Math.max(least, Math.min(value, most));

export class Camera {
  constructor(moved) {
    this.moved = moved;
    this.map = null;
    this.width = this.height = 0;
    this.x = this.y = 0; // the point in the middle
    this.zoom = 1;
    this.gliding = null;
  }

  spotOf([x, y]) {
    return [(x - this.x) * this.zoom + this.width / 2, (y - this.y) * this.zoom + this.height / 2];
  }

  pointAt([x, y]) {
    return [(x - this.width / 2) / this.zoom + this.x, (y - this.height / 2) / this.zoom + this.y];
  }

  // Whether a point is in view, and a cell or more from the edge.
  holds(point) {
    const [x, y] = this.spotOf(point);
    const margin = Math.min(this.map.cell * this.zoom, this.width / 4, this.height / 4);
    return x > margin && x < this.width - margin && y > margin && y < this.height - margin;
  }

  // The shot that has all that shows.
  whole() {
    const [left, top, right, bottom] = this.map.box;
    const margin = this.map.is_stage ? 0 : this.map.cell;
    const across = this.width / (right - left + margin);
    const down = this.height / (bottom - top + margin);
    const zoom = Math.min(across, down, this.map.is_stage ? Infinity : this.usualZoom());
    return {x: (left + right) / 2, y: (top + bottom) / 2, zoom};
  }

  around([x, y]) {
    return {x, y, zoom: this.usualZoom()};
  }

  usualZoom() {
    return Math.min(this.width, this.height, 480) / USUAL_CELLS / this.map.cell;
  }

  closestZoom() {
    return this.map.is_stage ? LARGEST_STAGE * this.whole().zoom : LARGEST_CELL / this.map.cell;
  }

  // The shot that has a point under a spot, at about that zoom.
  pinning(point, spot, wanted) {
    const zoom = between(this.whole().zoom, wanted, this.closestZoom());
    const x = point[0] - (spot[0] - this.width / 2) / zoom;
    const y = point[1] - (spot[1] - this.height / 2) / zoom;
    return {x, y, zoom};
  }

  // Moves what was under one spot to another, and zooms about it.
  drag(from, to, factor = 1) {
    this.jumpTo(this.pinning(this.pointAt(from), to, this.zoom * factor));
  }

  // Zooms in on a spot, or out to the whole if it can go no closer.
  stepZoom(spot) {
    const isClosest = this.zoom > 0.9 * this.closestZoom();
    this.glideTo(isClosest ? this.whole() : this.pinning(this.pointAt(spot), spot, 2 * this.zoom));
  }

  jumpTo(shot) {
    cancelAnimationFrame(this.gliding);
    this.lookAt(shot);
  }

  glideTo(shot) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return this.jumpTo(shot);
    cancelAnimationFrame(this.gliding);
    const from = {x: this.x, y: this.y, zoom: this.zoom};
    const began = performance.now();
    const step = () => {
      const share = Math.min(1, (performance.now() - began) / GLIDE_TIME);
      const eased = (name) => from[name] + (shot[name] - from[name]) * share * (2 - share);
      this.lookAt({x: eased("x"), y: eased("y"), zoom: eased("zoom")});
      if (share < 1) this.gliding = requestAnimationFrame(step);
    };
    step();
  }

  // Its middle stays over what shows, so that nobody gets lost in the dark.
  lookAt({x, y, zoom}) {
    const [left, top, right, bottom] = this.map.box;
    this.x = between(left, x, right);
    this.y = between(top, y, bottom);
    this.zoom = zoom;
    this.moved();
  }
}
