// A list of the sheet, such as skills or gear. A tap on an item's name opens all about it.
import {allows, el} from "./kit.js";
import {askToAdd, askToRemove} from "./sheet_forms.js";
import {askInTurn} from "./sheet_taps.js";
import {counter, die, labelOf, mayChange, row} from "./sheet_values.js";

let opened = null; // the item whose details are shown

// The heading is left out if it only repeats that of the part of the sheet, `tab`.
export function listOf(list, tab, redraw) {
  if (!list.items.length && !mayChange(list)) return [];
  const rows = list.items.map((item) => itemRow(list, item, redraw));
  const adder = mayChange(list) && el("button.add", {
    "aria-label": `Add to ${list.label}`, onclick: () => askToAdd(list),
  }, "+ Add");
  const heading = labelOf({label: list.label, text: "", help: list.help ? [list.help] : []});
  const hidden = list.label === tab && !list.help;
  return [el("h3.heading", {hidden}, heading), el("div.list", {}, rows, adder)];
}

function itemRow(list, item, redraw) {
  const name = JSON.stringify(item.ref);
  const opens = item.details.length > 0 || mayChange(list);
  const isOpen = opens && opened === name;
  const toggle = () => {
    opened = isOpen ? null : name;
    redraw();
  };
  const words = [el("b", {}, item.name), item.summary && el("small.muted", {}, item.summary)];
  const title = opens
    ? el("button.item-title", {"aria-expanded": isOpen, onclick: toggle}, words)
    : el("div.item-title", {}, words);
  const count = item.values.find((value) => value.key === list.stacks && mayChange(value));
  const head = el("div.item-head", {},
    title, die(item, item.name), handButton(item), count && counter(count, item.ref));
  const shown = item.values.filter((value) => value.key !== list.stacks);
  return el("div.item", {},
    head, shown.map((value) => row(value, item.ref)), isOpen && details(list, item));
}

function handButton({in_hand: inHand, ref}) {
  if (inHand === null || !allows("sheet")) return null;
  return el("button.chip.hand", {
    "aria-pressed": inHand,
    onclick: () => inHand || askInTurn({type: "TakeInHand", item: ref}),
  }, inHand ? "In hand" : "Take");
}

function details(list, item) {
  const lines = item.details.map(([label, text]) => (
    el("p", {}, el("span.muted", {}, `${label}: `), text)));
  const remover = mayChange(list) && el("button.lose", {onclick: () => askToRemove(item)}, "Remove");
  return el("div.item-details", {}, lines, remover);
}
