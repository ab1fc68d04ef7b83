// Draws what lies over the map's tiles: rulers, ways, areas, pings, and the player's own hero.
import {distance} from "./gestures.js";

const ACCENT = "#f0a93b";
const POINTER = "#ea6560";
const SHADE = "rgba(0, 0, 0, 0.55)";
const PING_TIME = 1400; // ms
const PING_RADIUS = 64; // pixels
const THUMB_RADIUS = 46;

export class MarkArt {
  constructor(pen, camera) {
    this.pen = pen;
    this.camera = camera;
    this.marks = [];
    this.pings = []; // each a mark, with when it began
  }

  // Takes the public marks, and returns the pings that are new among them.
  show(marks) {
    const placesOf = (some) => some.filter(isPing).map((each) => String(each.end));
    const known = placesOf(this.marks);
    const fresh = marks.filter(isPing).filter((each) => {
      const place = known.indexOf(String(each.end));
      if (place >= 0) known.splice(place, 1);
      return place < 0;
    });
    this.marks = marks;
    this.pings = [...this.spreading(), ...fresh.map((mark) => ({mark, began: performance.now()}))];
    return fresh;
  }

  spreading() {
    return this.pings.filter(({began}) => performance.now() - began < PING_TIME);
  }

  // The way of the player's own hero is left out: `paintWay` has it sooner.
  paintMarks(ownWay) {
    for (const mark of this.marks) {
      const isOwn = ownWay && mark.kind === "path" && distance(mark.points[0], ownWay.points[0]) < 1;
      if (!isPing(mark) && !isOwn) this.paintMark(mark);
    }
    for (const {mark, began} of this.spreading()) {
      this.paintPing(mark, (performance.now() - began) / PING_TIME);
    }
  }

  paintMark({kind, points, is_area: isArea, label, end, cells, cell}) {
    const {pen} = this;
    pen.beginPath();
    for (const [x, y] of cells) this.trace(cell.map(([across, down]) => [x + across, y + down]));
    this.wash(0.33);
    pen.beginPath();
    this.trace(points);
    if (isArea) {
      pen.closePath();
      this.wash(cells.length ? 0.08 : 0.22);
    }
    this.stroke(ACCENT, 3);
    if (kind === "pointer") this.dot(end, 8, POINTER);
    else if (!isArea) points.forEach((point) => this.dot(point, 4, ACCENT));
    this.label(label, this.camera.spotOf(end));
  }

  // One that is out of view spreads at the nearest edge, which tells where to look.
  paintPing({end, label}, age) {
    const {pen, camera} = this;
    const [x, y] = camera.spotOf(end);
    const spot = [Math.max(0, Math.min(x, camera.width)), Math.max(0, Math.min(y, camera.height))];
    for (const ring of [0, 1, 2]) {
      const share = age * 1.6 - ring * 0.3;
      if (share <= 0 || share >= 1) continue;
      pen.globalAlpha = 1 - share * share;
      this.circle(spot, share * PING_RADIUS);
      this.stroke(ACCENT, 4);
    }
    pen.globalAlpha = 1;
    this.label(label, spot);
  }

  // A dashed ring says which token is the player's own.
  paintOwn({at, radius}) {
    this.circle(this.camera.spotOf(at), Math.max(radius * this.camera.zoom + 5, 12));
    this.pen.setLineDash([5, 6]);
    this.stroke("rgba(255, 255, 255, 0.8)", 1.5);
    this.pen.setLineDash([]);
  }

  // Draws the way of the hero in hand, and the hero at its end. `paintTiles` gives its picture.
  paintWay({points}, {at, radius}, isUnderThumb, paintTiles) {
    const {pen, camera} = this;
    const from = camera.spotOf(at);
    const to = camera.spotOf(points[points.length - 1]);
    const size = radius * camera.zoom;
    if (points.length > 1) {
      this.circle(from, size);
      pen.fillStyle = SHADE;
      pen.fill();
      pen.beginPath();
      this.trace(points);
      this.stroke(ACCENT, 4);
      pen.save();
      this.circle(to, size * 0.94);
      pen.clip();
      pen.translate(to[0] - from[0], to[1] - from[1]);
      paintTiles();
      pen.restore();
    }
    this.circle(to, Math.max(size + 2, 10));
    this.stroke(ACCENT, 3);
    if (isUnderThumb) this.paintSights(to, Math.max(size + 14, THUMB_RADIUS));
  }

  // Four lines that point at a spot from beyond the thumb that hides it.
  paintSights([x, y], radius) {
    const {pen} = this;
    this.circle([x, y], radius);
    for (const [across, down] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
      pen.moveTo(x + across * radius, y + down * radius);
      pen.lineTo(x + across * 2 * radius, y + down * 2 * radius);
    }
    this.stroke(ACCENT, 1.5);
  }

  trace(points) {
    points.forEach((point, place) => {
      if (place) this.pen.lineTo(...this.camera.spotOf(point));
      else this.pen.moveTo(...this.camera.spotOf(point));
    });
  }

  circle([x, y], radius) {
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
  }

  dot(point, radius, color) {
    this.circle(this.camera.spotOf(point), radius);
    this.pen.fillStyle = color;
    this.pen.fill();
  }

  wash(opacity) {
    this.pen.globalAlpha = opacity;
    this.pen.fillStyle = ACCENT;
    this.pen.fill();
    this.pen.globalAlpha = 1;
  }

  // Strokes the path with a dark edge, so that it shows on any ground.
  stroke(color, width) {
    const {pen} = this;
    pen.lineJoin = "round";
    for (const [style, lineWidth] of [[SHADE, width + 2], [color, width]]) {
      Object.assign(pen, {strokeStyle: style, lineWidth});
      pen.stroke();
    }
  }

  label(words, [x, y]) {
    if (!words) return;
    const {pen, camera} = this;
    pen.font = "bold 14px system-ui, sans-serif";
    const width = pen.measureText(words).width + 14;
    const left = Math.max(2, Math.min(x + 14, camera.width - width - 2));
    const top = Math.max(2, Math.min(y - 40, camera.height - 26));
    pen.fillStyle = "rgba(16, 18, 22, 0.9)";
    pen.fillRect(left, top, width, 24);
    pen.fillStyle = "#e8eaef";
    pen.fillText(words, left + 7, top + 17);
  }
}

const isPing = (mark) => mark.kind === "ping";
