// The Log tab: the latest public entries, with the newest at the bottom.
import {icon} from "./icons.js";
import {addTab, el, emptyState} from "./kit.js";
import {faceText} from "./roll_question.js";

const NEAR_THE_END = 40; // px
const pane = addTab("log", "Log");
const entries = el("div.log-entries", {role: "log"});
const scroller = el("div.log-scroller", {}, entries);
const toNewest = el("button.log-newest", {hidden: true, onclick: goToEnd}, icon("down"), "Newest");
const nothing = emptyState("log", "Nothing in the log", "Public rolls and events are listed here.");
let elements = new Map(); // by an entry's content, since it has no id
let followsEnd = true;

function dieOf(die) {
  const face = faceText(die.sides, die.face) + (die.exploded ? "!" : "");
  const element = el("span.log-die", {}, face, el("small", {}, die.sides ? `d${die.sides}` : "dF"));
  element.classList.toggle("is-dropped", !die.kept);
  element.classList.toggle("is-counted", die.counted);
  return element;
}

function throwOf(thrown, verdict) {
  const heading = thrown.heading && el("div", {}, thrown.heading);
  const sum = thrown.sum !== verdict && thrown.sum;
  const words = (heading || sum) && el("div.log-sum", {}, heading, sum);
  return el("div.log-throw", {}, thrown.dice.map(dieOf), words);
}

function fateOf(fate) {
  const words = [fate.verdict, fate.damage, fate.state].filter(Boolean).join(" · ");
  return el("p.log-fate", {}, el("span", {}, fate.name), el(fate.escapes ? "span" : "b", {}, words));
}

function entryOf(entry) {
  const lines = entry.lines.filter((line) => line.text !== entry.verdict);
  const verdict = entry.verdict && el(`b.log-verdict.is-${entry.tone}`, {}, entry.verdict);
  return el(entry.kind === "roll" ? "article.card" : `article.log-${entry.kind}`, {},
    (entry.title || verdict) && el("header", {}, el("h3", {}, entry.title), verdict),
    entry.throws.map((thrown) => throwOf(thrown, entry.verdict)),
    lines.map((line) => el(line.is_outcome ? "p" : "p.muted", {}, line.text)),
    entry.fates.map(fateOf));
}

// Returns an element for each entry, and makes only those that are not there already.
function elementsFor(log) {
  const made = new Map();
  for (const entry of log) {
    let key = JSON.stringify(entry);
    while (made.has(key)) key += "+";
    made.set(key, elements.get(key) || entryOf(entry));
  }
  return made;
}

function goToEnd() {
  scroller.scrollTop = scroller.scrollHeight;
}

function show(log) {
  elements = elementsFor(log || []);
  const wanted = [...elements.values()];
  const read = wanted.find((each) => each.isConnected && each.offsetTop >= scroller.scrollTop);
  const place = read && read.offsetTop - scroller.scrollTop;
  for (const each of [...entries.children]) {
    if (!wanted.includes(each)) each.remove();
  }
  wanted.forEach((each, index) => {
    if (entries.children[index] !== each) entries.insertBefore(each, entries.children[index] || null);
  });
  nothing.hidden = wanted.length > 0;
  scroller.hidden = !nothing.hidden;
  if (followsEnd) goToEnd();
  else if (read) scroller.scrollTop = read.offsetTop - place;
}

scroller.onscroll = () => {
  followsEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_THE_END;
  toNewest.hidden = followsEnd;
};
new ResizeObserver(() => followsEnd && goToEnd()).observe(scroller);
pane.addEventListener("shown", goToEnd);
pane.append(scroller, nothing, toNewest);
link.on("log", show);
show(null);
