// The real dice or the choice that this player is asked for.
import {ask, el} from "./kit.js";

const MOST_FACES = 20; // in a grid. A larger die gets a keypad.
const MOST_DIGITS = 4;
const SETTLING_TIME = 400; // ms
const FUDGE = 0; // its "sides"

export const questionPanel = el("section.roll-question", {id: "question", hidden: true});
let shown = null;

link.on("question", (question) => {
  questionPanel.hidden = !question;
  document.getElementById("phone").classList.toggle("is-asked", Boolean(question));
  const text = question && JSON.stringify(question);
  if (text === shown) return;
  shown = text;
  questionPanel.replaceChildren(...(question ? contentsOf(question) : []));
  if (question && navigator.vibrate && navigator.userActivation?.hasBeenActive) {
    navigator.vibrate([120, 80, 120]);
  }
});

function contentsOf(question) {
  const drop = () => send(question, "DropRoll");
  const head = el(
    "header",
    {role: "alert"},
    el("div.grow", {}, el("small", {}, question.title), el("h2", {}, question.words)),
    question.can_drop && el("button.quiet", {onclick: drop}, "Cancel"),
  );
  const makers = {option: choicePad, faces: facesPad, total: totalPad};
  return [head, ...makers[question.asks](question)];
}

// Sends an answer. Nothing can be tapped until the reply has come.
async function send(question, type, fields) {
  questionPanel.classList.add("is-sending");
  const reply = await ask({type, question: question.number, ...fields});
  questionPanel.classList.remove("is-sending");
  return reply;
}

// Returns a button for each option. They wait a moment, as they may come up under a tapping finger.
export function optionButtons(options, take) {
  const buttons = options.map((words, place) => (
    el("button", {disabled: true, onclick: () => take(place)}, words)
  ));
  setTimeout(() => buttons.forEach((each) => { each.disabled = false; }), SETTLING_TIME);
  return el("div.roll-options", {}, buttons);
}

function choicePad(question) {
  return [optionButtons(question.options, (option) => send(question, "SendChoice", {option}))];
}

function lastRow(question, sendButton) {
  const leave = () => send(question, "SendFaces", {faces: []});
  return el("div.roll-last-row", {}, el("button", {onclick: leave}, "Roll it for me"), sendButton);
}

export function faceText(sides, face) {
  return sides === FUDGE ? "−0+"[face + 1] : String(face);
}

function keys(kind, labels, press) {
  const buttons = labels.map((label, place) => el("button", {onclick: () => press(label, place)}, label));
  return el(`div.roll-keys.${kind}`, {}, buttons);
}

// Returns a keypad. It calls `edit` with a function that gives the typed text after the key.
function keypad(corner, onCorner, edit) {
  return keys("is-keypad", [..."123456789", corner, "0", "⌫"], (label) => {
    if (label === corner) onCorner();
    else if (label === "⌫") edit((text) => text.slice(0, -1));
    else edit((text) => (text + label).slice(0, MOST_DIGITS));
  });
}

function facesPad(question) {
  const dice = question.dice.map((sides) => ({sides, face: null, typed: ""}));
  const slots = el("div.roll-slots");
  const pad = el("div");
  const sendButton = el("button.main", {id: "send-dice", onclick: sendFaces}, "Send");
  let present = dice[0];

  function goOn() {
    present = dice.find((die) => die.face === null) || present;
    draw();
  }

  function type(change) {
    present.typed = change(present.typed);
    // Percentile dice show 100 as 00.
    const face = present.sides === 100 && /^00+$/.test(present.typed) ? 100 : Number(present.typed);
    present.face = face >= 1 && face <= present.sides ? face : null;
    draw();
  }

  function padFor({sides}) {
    if (sides > MOST_FACES) return keypad("Next", goOn, type);
    const faces = sides === FUDGE ? [-1, 0, 1] : Array.from({length: sides}, (_, below) => below + 1);
    const kind = sides > 8 ? "is-faces" : "is-few-faces";
    return keys(kind, faces.map((face) => faceText(sides, face)), (_, place) => {
      present.face = faces[place];
      goOn();
    });
  }

  function slot(die) {
    const name = die.sides === FUDGE ? "dF" : `d${die.sides}`;
    const words = die.typed || (die.face === null ? name : faceText(die.sides, die.face));
    const onclick = () => {
      present = die;
      draw();
    };
    return el(`button.is-${die.face === null ? "empty" : "filled"}`, {"aria-pressed": die === present, onclick}, words);
  }

  function draw() {
    slots.replaceChildren(...dice.map(slot));
    slots.querySelector("[aria-pressed='true']").scrollIntoView({block: "nearest", inline: "nearest"});
    if (pad.sides !== present.sides) pad.replaceChildren(padFor(present));
    pad.sides = present.sides;
    sendButton.disabled = dice.some((die) => die.face === null);
  }

  async function sendFaces() {
    const {value} = await send(question, "SendFaces", {faces: dice.map((die) => [die.sides, die.face])});
    if (!value) return;
    dice.push({sides: value.more, face: null, typed: ""});
    sendButton.textContent = "Send one more";
    goOn();
  }

  draw();
  return [slots, pad, lastRow(question, sendButton)];
}

function totalPad(question) {
  let digits = "";
  let sign = "";
  let natural = null;
  const slots = el("div.roll-slots");
  const sendButton = el("button.main", {id: "send-dice", onclick: sendTotal}, "Send");

  function sendTotal() {
    send(question, "SendTotal", {total: digits ? Number(sign + digits) : null, natural});
  }

  function naturalChip(face) {
    const onclick = () => {
      natural = natural === face ? null : face;
      draw();
    };
    return el("button.chip", {"aria-pressed": natural === face, onclick}, `Natural ${face}`);
  }

  function draw() {
    const total = el(`output.is-${digits ? "filled" : "empty"}`, {}, sign + digits || "total");
    slots.replaceChildren(total, ...question.naturals.map(naturalChip));
    sendButton.disabled = !digits && natural === null;
  }

  function changeSign() {
    sign = sign ? "" : "-";
    draw();
  }

  function type(change) {
    digits = change(digits);
    draw();
  }

  draw();
  return [slots, keypad("±", changeSign, type), lastRow(question, sendButton)];
}
