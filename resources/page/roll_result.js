// What came of this player's latest roll, and what is on offer to change one.
import {ask, el, recall, remember} from "./kit.js";
import {icon} from "./icons.js";
import {faceText, optionButtons} from "./roll_question.js";

const RESULT_TIME = 20000; // ms
const MOST_DICE = 24; // of one throw that are drawn

export const resultPanel = el("section.roll-result", {id: "result", role: "status", hidden: true});
export const offerPanel = el("section.roll-offer", {id: "offer", hidden: true});
let resultTimer = null;

function closeButton(onclick) {
  return el("button.quiet", {"aria-label": "Close", onclick}, icon("close"));
}

function throwRow({heading, dice, sum}) {
  const faces = dice.slice(0, MOST_DICE).map((die) => (
    el(die.kept ? "b" : "s", {}, faceText(die.sides, die.face))
  ));
  const saysMore = sum && !(dice.length === 1 && sum === String(dice[0].face));
  return el("div.roll-throw", {}, faces, el("span", {}, saysMore ? sum : heading));
}

function hideResult() {
  resultPanel.hidden = true;
}

document.getElementById("phone").addEventListener("turned", hideResult);

// A result is shown once: not again when the page is loaded afresh, or comes back from sleep.
link.on("result", (result) => {
  if (!result) return hideResult();
  const text = JSON.stringify(result);
  if (text === recall("result")) return;
  remember("result", text);
  const head = el("div.grow", {}, el("small", {}, result.title), el("h2", {}, result.verdict));
  resultPanel.className = `roll-result is-${result.verdict ? result.tone : "without-verdict"}`;
  resultPanel.replaceChildren(
    el("header", {}, head, closeButton(hideResult)),
    ...result.throws.map(throwRow),
    ...result.lines.map((line) => el("p", {}, line)),
  );
  resultPanel.hidden = false;
  resultPanel.scrollTop = 0;
  clearTimeout(resultTimer);
  resultTimer = setTimeout(hideResult, RESULT_TIME);
});

link.on("offer", (offer) => {
  const text = JSON.stringify(offer);
  offerPanel.hidden = !offer || text === recall("offer passed");
  if (offerPanel.hidden) return;
  const pass = () => {
    remember("offer passed", text);
    offerPanel.hidden = true;
  };
  const take = (option) => ask({type: "TakeOffer", offer: offer.number, option});
  offerPanel.replaceChildren(
    el("div.grow", {}, el("small", {}, offer.title), optionButtons(offer.options, take)),
    closeButton(pass),
  );
});
