// The Map tab: the map as the players see it, where a hold pings and the player moves their hero.
import {distance, watchGestures} from "./gestures.js";
import {icon} from "./icons.js";
import {addTab, allows, ask, el, emptyState} from "./kit.js";
import {Camera} from "./map_camera.js";
import {MarkArt} from "./map_marks.js";
import {isInHand, leadTo, letGo, moveControls, pickUp, setUnderThumb} from "./map_move.js";
import {Tiles} from "./map_tiles.js";

const LEAST_GRIP = 24; // pixels from a token's middle within which a finger is on it
const MOST_RATIO = 2; // finer would only cost the battery

const pane = addTab("map", "Map");
const canvas = el("canvas", {id: "map-canvas", role: "img", "aria-label": "The map"});
const title = el("p.map-note", {id: "map-title"});
const hint = el("p", {id: "map-hint"});
const wholeButton = roundButton("map-whole", "whole", "Show all of the map", showWhole);
const heroButton = roundButton("map-hero", "target", "Go to my hero", showHero);
const buttons = el("div", {id: "map-buttons"}, wholeButton, heroButton);
const scene = el("div", {id: "map-scene", hidden: true}, canvas, title, hint, buttons, moveControls);
const nothing = emptyState("map", "No map", "It appears here when the GM shows one.");
pane.append(scene, nothing);

const pen = canvas.getContext("2d", {alpha: false});
export const camera = new Camera(paintSoon);
export const tiles = new Tiles(camera, paintSoon);
const art = new MarkArt(pen, camera);
let aimedVisit = null; // the scene that the camera has been aimed at
let heroWasAt = null;
let grip = null; // while a finger drags the hero: from the finger's point to the hero's middle
let isPaintDue = false;
let isHintWanted = true;

function roundButton(id, iconName, label, onclick) {
  return el("button", {id, "aria-label": label, title: label, onclick}, icon(iconName));
}

function showWhole() {
  camera.glideTo(camera.whole());
}

function showHero() {
  camera.glideTo(camera.around(link.part("own_token").at));
}

// Painting

function paintSoon() {
  if (isPaintDue) return;
  isPaintDue = true;
  requestAnimationFrame(paint);
}

function paint() {
  isPaintDue = false;
  if (!(tiles.drawn && camera.width)) return;
  const ratio = canvas.width / camera.width;
  const own = link.part("own_token");
  const way = link.part("own_way");
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.fillStyle = "black";
  pen.fillRect(0, 0, camera.width, camera.height + 1);
  tiles.paint(pen, ratio);
  if (own && way) art.paintWay(way, own, grip !== null, () => tiles.paint(pen, ratio));
  else if (own && tiles.drawn === tiles.latest) art.paintOwn(own);
  art.paintMarks(way);
  if (art.spreading().length) paintSoon();
}

function fitToPane() {
  const ratio = Math.min(devicePixelRatio, MOST_RATIO);
  camera.width = scene.clientWidth;
  camera.height = scene.clientHeight;
  canvas.width = Math.round(camera.width * ratio);
  canvas.height = Math.round(camera.height * ratio);
  if (!camera.width) letGo();
  if (camera.map && camera.map.is_stage) aimedVisit = null; // so that it fits again
  aim();
  paint();
}

// Opens each scene on the player's hero, and goes after a hero that is moved out of view.
function aim() {
  const map = link.part("map");
  const own = link.part("own_token");
  if (!(map && camera.width)) return;
  camera.map = map;
  if (map.visit !== aimedVisit) {
    camera.jumpTo(own ? camera.around(own.at) : camera.whole());
  } else if (own && !camera.holds(own.at) && (!heroWasAt || camera.holds(heroWasAt))) {
    camera.glideTo({...camera.around(own.at), zoom: camera.zoom});
  } else {
    camera.lookAt(camera);
  }
  aimedVisit = map.visit;
  heroWasAt = own && own.at;
}

function showControls() {
  const map = link.part("map");
  const own = link.part("own_token");
  const hints = [own && allows("move") && "Drag your hero to move", allows("ping") && "Hold to ping"];
  scene.hidden = !map;
  nothing.hidden = Boolean(map);
  title.textContent = map ? map.title : "";
  title.hidden = !title.textContent;
  hint.textContent = hints.filter(Boolean).join(" · ");
  hint.hidden = !isHintWanted || !hint.textContent || isInHand();
  heroButton.hidden = !own;
  document.getElementById("phone").classList.toggle("is-in-hand", isInHand());
}

// Gestures

// Where the player's hero is drawn, if a spot is on it and it may be moved.
function heroUnder(spot) {
  const own = link.part("own_token");
  const way = link.part("own_way");
  if (!(own && allows("move"))) return null;
  const reach = Math.max(own.radius * camera.zoom, LEAST_GRIP);
  const places = way ? [way.points[way.points.length - 1], own.at] : [own.at];
  return places.find((each) => distance(camera.spotOf(each), spot) <= reach);
}

function setGrip(offset) {
  grip = offset;
  setUnderThumb(grip !== null);
  paintSoon();
}

// A drag that begins on a hero who may not move goes on as a pan.
async function beginDrag(spot) {
  const at = heroUnder(spot);
  if (!at) return;
  const [x, y] = camera.pointAt(spot);
  setGrip([at[0] - x, at[1] - y]);
  if (!isInHand() && !(await pickUp())) setGrip(null);
}

function drag(from, to) {
  if (!grip) return camera.drag(from, to);
  const [x, y] = camera.pointAt(to);
  leadTo([x + grip[0], y + grip[1]]);
}

function tap(spot) {
  const isUsed = isInHand() || Boolean(heroUnder(spot));
  if (isInHand()) leadTo(camera.pointAt(spot));
  else if (isUsed) pickUp();
  return isUsed;
}

// A thumb that rests on the hero is about to drag it, and pings nothing.
function hold(spot) {
  if (!allows("ping") || heroUnder(spot)) return;
  if (navigator.vibrate && navigator.userActivation?.hasBeenActive) navigator.vibrate(20);
  ask({type: "Ping", at: camera.pointAt(spot)});
  isHintWanted = false;
  showControls();
}

watchGestures(canvas, {
  tap,
  hold,
  beginDrag,
  drag,
  endDrag: () => setGrip(null),
  doubleTap: (spot) => camera.stepZoom(spot),
  pinch: (from, to, factor) => camera.drag(from, to, factor),
});

link.on("map", (map) => {
  aim();
  tiles.show(map);
});
link.on("own_token", aim);
link.on("marks", (marks) => art.show(marks || []));
link.on("own_way", (way) => {
  if (way) isHintWanted = false;
  else setGrip(null);
});
for (const name of ["map", "marks", "own_token", "own_way", "allowed"]) {
  link.on(name, () => {
    showControls();
    paintSoon();
  });
}
document.addEventListener("visibilitychange", () => {
  if (document.hidden) letGo();
});
new ResizeObserver(fitToPane).observe(scene);
