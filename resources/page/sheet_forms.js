// The panels in which a player types an amount, picks a choice, or adds an item.
import {el, openPanel} from "./kit.js";
import {askInTurn, sendTaps} from "./sheet_taps.js";

const LONGEST_NAME = 60;
const SEARCHED_FROM = 9; // ready-made items

// Sends a panel's request once, and closes the panel if it is granted.
async function submit(panel, request) {
  if (panel.isBusy) return;
  panel.isBusy = true;
  const reply = await askInTurn(request);
  panel.isBusy = false;
  if (!reply.problem) panel.close();
}

// Asks for a whole number. Each of `ways` is {label, kind, requestFor(amount)}, and has a button.
function askAmount(title, ways, ...extras) {
  sendTaps();
  const amount = el("input.amount", {
    inputMode: "numeric", pattern: "[0-9]*", maxLength: 6, placeholder: "0", "aria-label": "Amount",
  });
  const buttons = ways.map(({label, kind, requestFor}) => el(`button.${kind}`, {
    disabled: true, onclick: () => submit(panel, requestFor(Number(amount.value))),
  }, label));
  amount.oninput = () => {
    const isAmount = /^[0-9]+$/.test(amount.value.trim()) && Number(amount.value) > 0;
    buttons.forEach((button) => { button.disabled = !isAmount; });
  };
  const panel = openPanel(title, amount, ...extras, el("div.ways", {}, buttons));
  amount.focus();
}

export function askHarm(title, harms) {
  const rows = [];
  const ways = harms.map(({heals, params}) => {
    const controls = params.map(paramControl);
    rows.push(...controls.map((control) => control.row));
    const given = () => Object.fromEntries(controls.map((control) => [control.key, control.read()]));
    return {
      label: heals ? "Heal" : "Damage",
      kind: heals ? "gain" : "lose",
      requestFor: (amount) => ({type: "TakeHarm", amount, heals, given: given()}),
    };
  });
  askAmount(title, ways, el("div.params", {}, rows));
}

function paramControl({key, label, type, text, options, is_set: isSet}) {
  if (type === "flag") {
    const box = el("input", {type: "checkbox", checked: isSet});
    return {key, row: el("label", {}, box, label), read: () => (box.checked ? "yes" : "no")};
  }
  const choices = options.map((each) => el("option", {value: each.key}, each.label));
  const select = el("select", {}, choices);
  select.value = text;
  return {key, row: el("label.wide", {}, label, select), read: () => select.value};
}

// Asks how much to add to a number or take from it. `requestFor(by)` gives the request.
export function askChange(value, requestFor) {
  askAmount(`${value.label}: ${value.text}`, [
    {label: "Subtract", kind: "lose", requestFor: (amount) => requestFor(-amount)},
    {label: "Add", kind: "gain", requestFor},
  ]);
}

export function askChoice(value, item) {
  const rows = value.options.map(({key, label}) => el("button", {
    "aria-current": label === value.text,
    onclick: () => submit(panel, {type: "PickValue", item, key: value.key, value: key}),
  }, label));
  const panel = openPanel(value.label, el("div.list.options", {}, rows));
}

export function askToRemove(item) {
  const remove = () => submit(panel, {type: "RemoveItem", item: item.ref});
  const panel = openPanel(`Remove ${item.name}?`, el("div.ways", {},
    el("button", {onclick: () => panel.close()}, "Keep it"),
    el("button.lose", {onclick: remove}, "Remove")));
}

// Offers a list's ready-made items. What is typed narrows them down, or is added as it stands.
export function askToAdd(list) {
  const add = (name) => submit(panel, {type: "AddItem", key: list.key, name});
  const name = el("input.item-name", {
    maxLength: LONGEST_NAME,
    placeholder: list.presets.length >= SEARCHED_FROM ? "Search, or type a name" : "Name",
    "aria-label": "Name",
    enterKeyHint: "done",
    onkeydown: (event) => {
      if (event.key === "Enter" && name.value.trim()) add(name.value);
    },
  });
  const offers = el("div.list.options");
  name.oninput = () => {
    const typed = name.value.trim();
    const plain = typed.toLowerCase();
    const found = list.presets.filter((each) => each.name.toLowerCase().includes(plain));
    const rows = found.map((each) => el("button", {onclick: () => add(each.name)},
      el("span.grow", {}, each.name), el("small.muted", {}, each.shelf)));
    if (typed && !found.some((each) => each.name.toLowerCase() === plain)) {
      rows.push(el("button.own", {onclick: () => add(typed)}, `Add “${typed}”`));
    }
    offers.replaceChildren(...rows);
  };
  name.oninput();
  const panel = openPanel(`Add to ${list.label}`, name, offers);
  if (!list.presets.length) name.focus();
}
