// Gathers quick taps on a number into one request, so that five taps are one line in the log.
import {ask} from "./kit.js";

const PAUSE = 800; // ms without a tap, after which the taps are sent
const SETTLING = 500; // ms after a reply by which the new sheet has come
let gathered = null; // {name, by, requestFor}
let timer = null;
let redraw = () => {};

export function onTaps(listener) {
  redraw = listener;
}

// What has been tapped on a number, and is not yet sent.
export function unsent(name) {
  return gathered && gathered.name === name ? gathered.by : 0;
}

// Counts a tap. `requestFor(by)` gives the request for all of them together.
export function tap(name, by, requestFor) {
  if (gathered && gathered.name !== name) sendTaps();
  gathered = {name, by: unsent(name) + by, requestFor};
  clearTimeout(timer);
  timer = setTimeout(sendTaps, PAUSE);
  redraw();
}

export function sendTaps() {
  if (!gathered) return;
  const {by, requestFor} = gathered;
  gathered = null;
  clearTimeout(timer);
  if (by) ask(requestFor(by)).then(() => setTimeout(redraw, SETTLING));
}

// Sends a request, after any taps that came before it.
export function askInTurn(request) {
  sendTaps();
  return ask(request);
}

// A phone that is put away runs no timers.
document.addEventListener("visibilitychange", sendTaps);
window.addEventListener("pagehide", sendTaps);
