// The Turns tab: the turn order, the party and the shared sheet, as the table's screen has them.
import {addTab, el, emptyState, healthBar} from "./kit.js";
import "./nudge.js";

const MOST_TICKS = 24; // a longer track is only a number
const pane = addTab("turns", "Turns");
let actingShown = null;

function rowOf(row, isOwn) {
  const state = row.acting ? "Now" : row.next ? "Next" : "";
  const name = el("div.turn-name", {}, el("b", {}, row.name), isOwn && el("span.you", {}, "you"));
  const conditions = row.conditions.map((each) => el("span.chip", {}, each));
  const words = el("div.grow", {},
    name,
    row.details.length > 0 && el("div.turn-details", {}, row.details.join(" · ")),
    row.health !== null && healthBar(row.health),
    conditions.length > 0 && el("div.chips", {}, conditions));
  const face = row.face && el("img.face", {src: row.face, alt: ""});
  const item = el("li.turn-row", {}, face, words, el("span.turn-state", {}, state));
  item.classList.toggle("is-acting", row.acting);
  item.classList.toggle("is-out", row.out);
  return item;
}

function section(heading, items) {
  return el("div", {}, el("h2.heading", {}, heading), el("ul.list", {}, items));
}

function isSame(one, other) {
  return one.name === other.name && one.face === other.face;
}

// A hero in the order stands there alone, with what the party's list says of them.
function orderOf(order, party) {
  const own = link.part("own_turn");
  const heading = `Round ${order.round}${order.phase ? ` · Phase ${order.phase}` : ""}`;
  return section(heading, order.rows.map((row, place) => {
    const hero = party.find((each) => isSame(each, row));
    const details = [...new Set([...row.details, ...(hero ? hero.details : [])])];
    return rowOf({...row, details}, own && own.row === place);
  }));
}

function numberOf(number) {
  const count = number.style && number.most <= MOST_TICKS ? number.most : 0;
  const ticks = Array.from({length: count}, (_, place) => el(place < number.filled ? "i.filled" : "i"));
  const label = el("div.grow", {}, number.label, count > 0 && el("div.turn-ticks", {}, ticks));
  return el("li", {}, label, el("b", {}, number.text));
}

function sectionsOf({order, party, shared}) {
  const others = party.filter((hero) => !(order && order.rows.some((row) => isSame(hero, row))));
  return [
    order && orderOf(order, party),
    others.length > 0 && section("The party", others.map((row) => rowOf(row, false))),
    shared && section(shared.name, shared.numbers.map(numberOf)),
  ].filter(Boolean);
}

function bringActingIntoView() {
  const acting = pane.querySelector(".is-acting");
  if (acting) acting.scrollIntoView({block: "nearest"});
}

function show() {
  const turns = link.part("turns");
  const sections = turns ? sectionsOf(turns) : [];
  const scrolled = pane.scrollTop;
  const nothing = emptyState("turns", "No turn order", "It is here while the table’s screen has one.");
  pane.replaceChildren(...(sections.length ? sections : [nothing]));
  pane.scrollTop = scrolled;
  const acting = turns && turns.order && turns.order.rows.findIndex((row) => row.acting);
  if (acting !== actingShown) bringActingIntoView();
  actingShown = acting;
}

link.on("turns", show);
link.on("own_turn", show);
pane.addEventListener("shown", bringActingIntoView);
show();
