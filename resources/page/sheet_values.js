// A single value of the sheet or of an item: as a tile or a row, with its die and its controls.
import {icon} from "./icons.js";
import {allows, el, openPanel} from "./kit.js";
import {openRoll} from "./rolls.js";
import {askChange, askChoice} from "./sheet_forms.js";
import {askInTurn, sendTaps, tap, unsent} from "./sheet_taps.js";

const MOST_DRAWN = 24; // boxes or segments; more are shown as a figure
const MOST_TAPPED = 5; // boxes that fit beside a label, each large enough for a finger
const LONG_TEXT = 24; // characters, beyond which a text stands under its label

export function mayChange(part) {
  return part.by_player && allows("sheet");
}

export function mayRoll(part) {
  return Boolean(part.roll) && allows("roll");
}

// A blank, or a flag that is not set, is worth its room only if it can be changed or rolled.
export function saysSomething(value) {
  return mayChange(value) || mayRoll(value) || (value.type === "flag" ? value.is_set : value.text !== "");
}

export function roll(part) {
  sendTaps();
  openRoll(part.roll);
}

export function die(part, name) {
  const properties = {"aria-label": `Roll ${name}`, onclick: () => roll(part)};
  return mayRoll(part) && el("button.die", properties, icon("log"));
}

// A label that opens the field's help, if it has any.
export function labelOf(value, selector = "label-text") {
  if (!value.help.length) return el(`span.${selector}`, {}, value.label);
  return el(`button.${selector}.has-help`, {onclick: () => explain(value)}, value.label);
}

function explain({label, text, help}) {
  openPanel(text ? `${label}: ${text}` : label, ...help.map((words) => el("p", {}, words)));
}

export function tile(value) {
  if (mayChange(value)) return row(value);
  const figure = isDrawn(value) ? ticks(value.gauge) : el("b", {}, value.text);
  figure.classList.toggle("altered", value.is_altered);
  const word = value.word && el("small.muted", {}, value.word);
  if (!mayRoll(value)) {
    const label = el("span.label-text", {}, value.label);
    if (!value.help.length) return el("div.tile", {}, label, figure, word);
    label.classList.add("has-help");
    return el("button.tile", {onclick: () => explain(value)}, label, figure, word);
  }
  const properties = {"aria-label": `Roll ${value.label}`, onclick: () => roll(value)};
  const roller = el("button.roller", properties, figure, icon("log"));
  return el("div.tile.rolls", {}, labelOf(value), roller, word);
}

// `item` names the item whose value it is, if it is not the sheet's own.
export function row(value, item = null) {
  const shown = mayChange(value) ? control(value, item) : reading(value);
  const isLong = value.type === "notes" || (value.type === "text" && value.text.length > LONG_TEXT);
  const selector = isLong ? "div.value.long" : "div.value";
  return el(selector, {}, labelOf(value), shown, die(value, value.label));
}

function reading(value) {
  if (isDrawn(value)) return ticks(value.gauge);
  const most = value.gauge && value.gauge.most;
  const text = most ? `${value.text} / ${most}` : value.text || "–";
  const word = value.word && el("span.muted", {}, ` ${value.word}`);
  return el(value.is_altered ? "span.reading.altered" : "span.reading", {}, text, word);
}

function control(value, item) {
  if (value.gauge) return counter(value, item);
  if (value.type === "choice") {
    return el("button.choice", {onclick: () => askChoice(value, item)}, value.text);
  }
  if (value.type !== "flag") return reading(value);
  return el("button.switch", {
    role: "switch",
    "aria-label": value.label,
    "aria-checked": value.is_set,
    onclick: () => askInTurn({type: "PickValue", item, key: value.key, value: !value.is_set}),
  });
}

export function counter(value, item) {
  const {least, most, style} = value.gauge;
  const name = JSON.stringify([item, value.key]);
  const now = value.gauge.now + unsent(name);
  const requestFor = (by) => ({type: "AdjustValue", item, key: value.key, by});
  const change = (by) => tap(name, by, requestFor);
  if (style === "boxes" && most > 0 && most <= MOST_TAPPED) return boxButtons(value, now, change);
  const figure = now === value.gauge.now ? value.text : String(Number(now.toFixed(2)));
  const shown = style === "clock" && isDrawn(value)
    ? ticks({...value.gauge, now})
    : [figure, most !== null && el("small.muted", {}, `/${most}`)];
  const middle = el("button.figure", {onclick: () => askChange(value, requestFor)}, shown);
  return el("div.counter", {},
    stepper(-1, value.label, least !== null && now - 1 < least, change),
    middle,
    stepper(1, value.label, most !== null && now >= most, change));
}

export function stepper(by, label, disabled, change) {
  const words = `${label}: one ${by < 0 ? "less" : "more"}`;
  const properties = {"aria-label": words, disabled, onclick: () => change(by)};
  return el(by < 0 ? "button.step.less" : "button.step.more", properties, by < 0 ? "−" : "+");
}

// A tap on an empty box fills all up to it. One on a full box empties it and those after it.
function boxButtons({label, gauge}, now, change) {
  const boxes = Array.from({length: gauge.most}, (_, place) => el("button", {
    "aria-label": `${label}: ${place + 1}`,
    "aria-pressed": place < now,
    onclick: () => change(Math.max(gauge.least, place < now ? place : place + 1) - now),
  }));
  return el("div.box-buttons", {}, boxes);
}

function isDrawn({gauge}) {
  return Boolean(gauge && gauge.style) && gauge.most > 0 && gauge.most <= MOST_DRAWN;
}

function ticks({now, most, style}) {
  const properties = {role: "img", "aria-label": `${now} of ${most}`};
  const places = Array.from({length: most}, (_, place) => place);
  if (style === "boxes") {
    return el("span.boxes", properties, places.map((place) => el(place < now ? "i.full" : "i")));
  }
  const clock = el("span.clock", properties);
  const segments = places.map((place) => {
    const end = (360 * (place + 1)) / most;
    return `var(${place < now ? "--accent" : "--edge"}) 0 ${end - 5}deg, transparent 0 ${end}deg`;
  });
  clock.style.background = `conic-gradient(from 2.5deg, ${segments.join(", ")})`;
  return clock;
}
