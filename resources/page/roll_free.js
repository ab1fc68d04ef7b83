// A roll of any dice, tapped together or typed.
import {ask, el, openPanel, recall, remember} from "./kit.js";

const DICE = [4, 6, 8, 10, 12, 20, 100];
const MOST_RECENT = 4;

// Returns a roll with one more die: "d6" becomes "2d6", and "d6 + 1" becomes "2d6 + 1".
function withDie(text, sides) {
  const term = new RegExp(`(^|\\+ ?)(\\d*)d${sides}(?= |\\+|-|$)`);
  const oneMore = (_, before, count) => `${before}${Number(count || 1) + 1}d${sides}`;
  if (term.test(text)) return text.replace(term, oneMore);
  return text ? `${text} + d${sides}` : `d${sides}`;
}

// Returns a roll with a number added to the one at its end.
function withBonus(text, by) {
  const [, dice, sign, digits] = text.match(/^(.*?)(?: ?([+-]) ?(\d+))?$/);
  const bonus = (sign ? Number(sign + digits) : 0) + by;
  if (!dice || !bonus) return dice;
  return `${dice} ${bonus < 0 ? "-" : "+"} ${Math.abs(bonus)}`;
}

export function openFreeRoll() {
  const recent = recall("rolls") || [];
  const input = el("input", {
    id: "free-dice",
    placeholder: "2d6 + 1",
    maxLength: 200,
    "aria-label": "Dice",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });
  const button = el("button.main.roll-button", {id: "roll-now", disabled: true}, "Roll");

  function write(text) {
    input.value = text;
    button.disabled = !text.trim();
  }

  function key(words, change) {
    return el("button", {type: "button", onclick: () => write(change(input.value.trim()))}, words);
  }

  async function roll(event) {
    event.preventDefault();
    const text = input.value.trim();
    button.disabled = true;
    const reply = await ask({type: "RollFreely", text});
    button.disabled = false;
    if (reply.problem) return;
    remember("rolls", [...new Set([text, ...recent])].slice(0, MOST_RECENT));
    body.close();
  }

  input.oninput = () => { button.disabled = !input.value.trim(); };
  const again = recent.map((text) => key(text, () => text));
  again.forEach((each) => each.classList.add("chip"));
  const keys = el(
    "div.roll-keys",
    {},
    DICE.map((sides) => key(`d${sides}`, (text) => withDie(text, sides))),
    key("−1", (text) => withBonus(text, -1)),
    key("+1", (text) => withBonus(text, 1)),
    key("Clear", () => ""),
  );
  const form = el("form.free-roll", {onsubmit: roll}, el("div.chips", {}, again), input, keys, button);
  const body = openPanel("Roll any dice", form);
}
