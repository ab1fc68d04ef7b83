// The map's tiles. Only those in view are fetched, and each is kept while the map has it.

const PATIENCE = 600; // ms for which an older map stays while a newer one's tiles arrive
const RETRY = 1500;

export class Tiles {
  constructor(camera, changed) {
    this.camera = camera;
    this.changed = changed;
    this.images = new Map(); // by address
    this.latest = null;
    this.drawn = null; // an older map, for a moment, so that a move appears all at once
    this.timer = null;
  }

  show(map) {
    const isSameScene = map && this.drawn && map.visit === this.drawn.visit;
    this.latest = map;
    if (!isSameScene || !this.camera.width) return this.catchUp();
    this.timer = this.timer || setTimeout(() => this.catchUp(), PATIENCE);
    this.catchUpIfReady();
  }

  // Whether all that is in view is drawn as the laptop last sent it.
  isComplete() {
    return this.drawn !== null && this.drawn === this.latest && this.hasAllOf(this.latest);
  }

  // Each edge is put on a whole pixel of the screen, or seams would show between the tiles.
  paint(pen, ratio) {
    const {side} = this.drawn;
    const corner = (column, row) => {
      const spot = this.camera.spotOf([column * side, row * side]);
      return spot.map((each) => Math.round(each * ratio) / ratio);
    };
    for (const [column, row, address] of this.inView(this.drawn)) {
      const image = this.imageAt(address);
      if (!image.naturalWidth || !image.complete) continue;
      const [left, top] = corner(column, row);
      const [right, bottom] = corner(column + 1, row + 1);
      pen.drawImage(image, left, top, right - left, bottom - top);
    }
  }

  inView({tiles, side}) {
    const [left, top] = this.camera.pointAt([0, 0]);
    const [right, bottom] = this.camera.pointAt([this.camera.width, this.camera.height]);
    const meets = (place, from, to) => (place + 1) * side > from && place * side < to;
    return tiles.filter(([column, row]) => meets(column, left, right) && meets(row, top, bottom));
  }

  // Fetches whatever it lacks.
  hasAllOf(map) {
    const images = this.inView(map).map(([, , address]) => this.imageAt(address));
    return images.every((image) => image.complete && image.naturalWidth);
  }

  imageAt(address) {
    if (!this.images.has(address)) {
      const image = new Image();
      image.onload = () => this.catchUpIfReady();
      image.onerror = () => setTimeout(() => {
        this.images.delete(address);
        this.changed();
      }, RETRY);
      image.src = address;
      this.images.set(address, image);
    }
    return this.images.get(address);
  }

  catchUpIfReady() {
    if (this.drawn !== this.latest && this.hasAllOf(this.latest)) this.catchUp();
    else this.changed();
  }

  catchUp() {
    clearTimeout(this.timer);
    this.timer = null;
    this.drawn = this.latest;
    const wanted = new Set(this.latest ? this.latest.tiles.map(([, , address]) => address) : []);
    for (const address of this.images.keys()) {
      if (!wanted.has(address)) this.images.delete(address);
    }
    this.changed();
  }
}
