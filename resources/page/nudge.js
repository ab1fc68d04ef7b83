// Says in the header who acts, and nudges the player once as each of their own turns begins.
import {el, recall, remember, showTab} from "./kit.js";

const BUZZ = [180, 90, 180]; // ms on, off and on
const phone = document.getElementById("phone");
const usualTitle = document.title;
const caption = el("small");
const words = el("b");
const button = el("button", {id: "acting", hidden: true, "aria-live": "polite"}, caption, words);
let turnNudged = recall("nudged");
let hasBeenTouched = false; // until then, browsers refuse to vibrate

button.onclick = () => showTab("turns");
document.getElementById("phone-top").append(button);
document.addEventListener("click", () => { hasBeenTouched = true; }, true);
phone.addEventListener("animationend", (event) => {
  if (event.animationName === "nudge") phone.classList.remove("is-nudged");
});

function noteTurn(turn) {
  if (turn === turnNudged) return;
  turnNudged = turn;
  remember("nudged", turn);
  phone.classList.toggle("is-nudged", turn !== "");
  if (turn && hasBeenTouched && navigator.vibrate) navigator.vibrate(BUZZ);
}

function say(order, when) {
  const acting = order.rows.find((row) => row.acting);
  const round = order.phase ? `Phase ${order.phase}` : `Round ${order.round}`;
  caption.textContent = when === "next" ? "You are next" : round;
  words.textContent = when === "now" ? "Your turn" : acting ? acting.name : "";
}

function follow() {
  const turns = link.part("turns");
  const order = turns && turns.order;
  const own = order && link.part("own_turn");
  const when = own ? own.when : "";
  button.hidden = !order;
  button.className = when && `is-${when}`;
  phone.classList.toggle("is-own-turn", when === "now");
  document.title = when === "now" ? `Your turn · ${usualTitle}` : usualTitle;
  if (order) say(order, when);
  // Behind a blackout there are no turns, and the same one may go on afterwards.
  if (own) noteTurn(own.turn);
  else if (turns && !order) noteTurn("");
}

link.on("turns", follow);
link.on("own_turn", follow);
