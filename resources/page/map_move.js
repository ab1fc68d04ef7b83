// The player's hero in hand. Lifting the finger only leaves its way in view: a button makes the move.
// So a thumb hides nothing that matters, and nothing moves by a slip.
import {ask, el} from "./kit.js";

const LEAD_PACE = 70; // ms from the answer to one place to the sending of the next

const length = el("p.map-note", {id: "map-length", role: "status", hidden: true});
const cancelButton = el("button", {id: "map-cancel", onclick: letGo}, "Cancel");
const moveButton = el("button.main", {id: "map-move", onclick: drop}, "Move here");
const bar = el("div", {id: "map-bar", hidden: true}, cancelButton, moveButton);
export const moveControls = [length, bar];

let unsent = null; // the latest point that the hero was led to
let isLeading = false;
let isUnderThumb = false;

export function isInHand() {
  return link.part("own_way") !== null;
}

// Resolves to whether the laptop allows it.
export async function pickUp() {
  return !(await ask({type: "PickUp"})).problem;
}

export async function leadTo(point) {
  unsent = point;
  if (isLeading) return;
  isLeading = true;
  showControls();
  while (unsent) {
    const to = unsent;
    unsent = null;
    await new Promise((resolve) => link.ask({type: "Lead", to}, resolve));
    await new Promise((resolve) => setTimeout(resolve, LEAD_PACE));
  }
  isLeading = false;
  showControls();
}

export function setUnderThumb(isSo) {
  isUnderThumb = isSo;
  showControls();
}

export function letGo() {
  unsent = null;
  if (isInHand()) link.ask({type: "LetGo"});
}

// The laptop is told which end was seen, and declines if the way has changed since.
function drop() {
  const {points} = link.part("own_way");
  moveButton.disabled = true;
  ask({type: "Drop", at: points[points.length - 1]}).then(showControls);
}

function showControls() {
  const way = link.part("own_way");
  length.hidden = !way;
  bar.hidden = !way || isUnderThumb;
  if (!way) return;
  length.textContent = way.length || "Drag your hero, or tap where to go";
  length.classList.toggle("is-length", Boolean(way.length));
  moveButton.disabled = isLeading || way.points.length < 2;
}

link.on("own_way", showControls);
