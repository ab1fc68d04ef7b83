// The Sheet tab: hit points and resources, then the game's sections, with a bar to jump between them.
import {addTab, allows, el, healthBar} from "./kit.js";
import {patchChildren} from "./patch.js";
import {askHarm} from "./sheet_forms.js";
import {listOf} from "./sheet_lists.js";
import {onTaps, tap, unsent} from "./sheet_taps.js";
import {die, labelOf, mayRoll, roll, row, saysSomething, stepper, tile} from "./sheet_values.js";

const HIT_POINTS = "hp";
const page = el("div.sheet-page");
const jumps = el("nav.sheet-jumps", {"aria-label": "Parts of the sheet"});
addTab("sheet", "Sheet").append(page, jumps);
let jumpedTo = null; // {place, top}: the last parts are too short to reach the top of the page

function draw() {
  const sheet = link.part("sheet");
  const parts = sheet ? partsOf(sheet) : new Map();
  const tabs = [...parts.keys()];
  patchChildren(page, tabs.map((tab, place) => (
    el("section", {}, place > 0 && el("h2", {}, tab), parts.get(tab)))));
  patchChildren(jumps, tabs.map((tab, place) => el("button", {onclick: () => jumpTo(place)}, tab)));
  jumps.hidden = tabs.length < 2;
  followScroll();
}

// The elements under each of the sheet's tabs. A tab with nothing to show is left out.
function partsOf(sheet) {
  const parts = new Map([[sheet.first_tab, [vitals(sheet)]]]);
  for (const block of sheet.blocks) {
    const elements = [...(parts.get(block.tab) || []), ...blockOf(block)];
    if (elements.length) parts.set(block.tab, elements);
  }
  return parts;
}

function vitals(sheet) {
  const harms = allows("sheet") ? sheet.harms : [];
  const portrait = sheet.portrait && el("img.portrait", {src: sheet.portrait, alt: ""});
  const health = sheet.hit_points ? hitPoints(sheet.hit_points, harms) : harmButton(harms);
  const conditions = sheet.conditions.map(conditionChip);
  return el("div.vitals", {},
    el("div.card.health", {hidden: !portrait && !health}, portrait, health),
    el("div.chips", {hidden: !conditions.length}, conditions),
    el("div.list", {hidden: !sheet.resources.length}, sheet.resources.map((value) => row(value))),
    sheet.notes.map((words) => el("p.remark", {}, words)));
}

// Taps show beside the number until they are sent, since the rules may make less of them.
function hitPoints(value, harms) {
  const {now, most} = value.gauge;
  const tapped = unsent(HIT_POINTS);
  const requestFor = (by) => ({type: "TakeHarm", amount: Math.abs(by), heals: by > 0});
  const change = (by) => tap(HIT_POINTS, by, requestFor);
  const figures = [el("b", {}, value.text), el("span.muted", {}, ` / ${most}`)];
  const badge = tapped !== 0 && el(tapped < 0 ? "span.unsent.lose" : "span.unsent.gain", {},
    `${tapped < 0 ? "−" : "+"}${Math.abs(tapped)}`);
  const isFull = now + tapped >= most && tapped >= 0;
  const controls = harms.length ? [
    stepper(-1, value.label, false, change),
    el("button.figure", {onclick: () => askHarm(value.label, harms)}, figures),
    stepper(1, value.label, isFull, change),
  ] : el("span.figure", {}, figures);
  return el("div.hit-points", {},
    el("div.hit-points-label", {}, labelOf(value), badge, die(value, value.label)),
    el("div.counter", {}, controls),
    healthBar(most ? now / most : 0));
}

function harmButton(harms) {
  if (!harms.length) return null;
  const title = harms.map(({heals}) => (heals ? "Healing" : "Damage")).join(" / ");
  return el("button.grow", {onclick: () => askHarm(title, harms)}, title);
}

function conditionChip({label, note, rounds}) {
  const left = rounds && `${rounds} ${rounds === 1 ? "round" : "rounds"}`;
  const more = [note, left].filter(Boolean).join(" · ");
  return el("span.chip", {}, el("span", {}, el("b", {}, label), more && ` · ${more}`));
}

function blockOf(block) {
  const actions = block.actions.filter(mayRoll).map((action) => (
    el("button", {onclick: () => roll(action)}, action.label)));
  const values = block.values.filter(saysSomething).map((value) => (block.as_tiles ? tile(value) : row(value)));
  const tiles = values.filter((each) => each.classList.contains("tile"));
  const rows = values.filter((each) => !tiles.includes(each));
  const own = [
    ...block.budgets.map((words) => el("p.remark", {}, words)),
    tiles.length > 0 && el("div.tiles", {}, tiles),
    rows.length > 0 && el("div.list", {}, rows),
    actions.length > 0 && el("div.actions", {}, actions),
    block.paragraphs.length > 0 && el("div.card.prose", {}, block.paragraphs.map(paragraph)),
  ].filter(Boolean);
  const heading = block.title && own.length ? [el("h3.heading", {}, block.title)] : [];
  return [...heading, ...own, ...block.lists.flatMap((list) => listOf(list, block.tab, draw))];
}

function paragraph(part) {
  const words = el("p", {}, part.name && el("b", {}, `${part.name} `), part.text);
  return el("div", {}, words, die(part, part.name));
}

function jumpTo(place) {
  page.scrollTop = page.children[place].offsetTop;
  jumpedTo = {place, top: page.scrollTop};
  markJump();
}

// Marks the button of the part that is being read.
function markJump() {
  const line = page.scrollTop + page.clientHeight / 3;
  const reached = [...page.children].filter((section) => section.offsetTop <= line).length - 1;
  const stays = jumpedTo && jumpedTo.top === page.scrollTop;
  const current = stays ? jumpedTo.place : page.scrollTop && reached;
  [...jumps.children].forEach((button, place) => {
    button.setAttribute("aria-current", place === current);
  });
}

// The header has the hit points only while the sheet's own are out of view.
function followScroll() {
  const own = page.querySelector(".hit-points");
  const isInView = own !== null && page.scrollTop < own.offsetTop + own.offsetHeight / 2;
  document.getElementById("phone").classList.toggle("is-at-hit-points", isInView);
  markJump();
}

page.addEventListener("scroll", followScroll, {passive: true});
new ResizeObserver(followScroll).observe(page);
link.on("sheet", draw);
link.on("allowed", draw);
onTaps(draw);
