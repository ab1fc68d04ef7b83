// The Handouts tab: what the GM has shown the table or sent to this hero, and news of the latest.
import {icon} from "./icons.js";
import {addTab, el, emptyState, openPanel, recall, remember} from "./kit.js";
import {noteOf} from "./note.js";
import {viewPicture} from "./picture_viewer.js";

const LISTS = {own_handouts: "Only for you", table_handouts: "Shown to the table"};
const MOST_REMEMBERED = 400;
const pane = addTab("handouts", "Handouts");
const notice = el("div", {id: "handout-notice", role: "status", hidden: true});
const read = new Set(recall("handouts read") || []);
const known = new Set(); // those that have come since the page loaded
let noticed = null;
let opened = null; // {name, panel, viewer, note}, with the note as JSON

// Returns all that the phone holds. Each gets a `name` that no other has, and its list's `heading`.
function handouts() {
  return Object.entries(LISTS).flatMap(([part, heading]) =>
    (link.part(part) || []).map((each) => ({...each, heading, name: `${part} ${each.key}`})));
}

function markRead(some) {
  for (const each of some) read.add(each.name);
  remember("handouts read", [...read].slice(-MOST_REMEMBERED));
}

function closeOpened() {
  if (opened && opened.panel) opened.panel.close();
  if (opened && opened.viewer) opened.viewer.remove();
  opened = null;
}

function zoomInto(address) {
  opened.viewer = viewPicture(address, "");
}

// A note grows as the table turns its pages.
function followOpened(handout) {
  if (!handout) return closeOpened();
  const note = JSON.stringify(handout.note);
  if (!opened.panel || note === opened.note) return;
  const scrolled = opened.panel.scrollTop;
  opened.note = note;
  opened.panel.replaceChildren(noteOf(handout.note, zoomInto));
  opened.panel.scrollTop = scrolled;
}

function open(handout) {
  closeOpened();
  opened = {name: handout.name};
  if (handout.picture) opened.viewer = viewPicture(handout.picture, handout.title);
  else opened.panel = openPanel(handout.heading);
  markRead([handout]);
  show();
}

function buttonFor(handout, caption) {
  const picture = handout.thumbnail ? el("img", {src: handout.thumbnail, alt: ""}) : icon("note");
  const title = el("span.handout-title", {}, handout.title || (handout.picture ? "A picture" : "A note"));
  const words = el("span.grow", {}, caption && el("small", {}, caption), title);
  const button = el("button.handout", {onclick: () => open(handout)}, el("span.handout-face", {}, picture), words);
  button.classList.toggle("is-unread", !read.has(handout.name));
  return button;
}

function showLists(all) {
  const sections = Object.values(LISTS).flatMap((heading) => {
    const buttons = all.filter((each) => each.heading === heading).map((each) => buttonFor(each));
    return buttons.length ? [el("h2.heading", {}, heading), el("div.list", {}, buttons)] : [];
  });
  const nothing = emptyState("handouts", "No handouts", "Pictures and notes from the GM are kept here.");
  const scrolled = pane.scrollTop;
  pane.replaceChildren(...(sections.length ? sections : [nothing]));
  pane.scrollTop = scrolled;
}

// A handout never opens by itself: the player may be typing, or a neighbour looking.
function showNotice(unread) {
  const news = unread.find((each) => !known.has(each.name));
  for (const each of unread) known.add(each.name);
  noticed = news || unread.find((each) => noticed && each.name === noticed.name);
  notice.hidden = !noticed;
  if (!noticed) return notice.replaceChildren();
  const dismiss = () => {
    markRead([noticed]);
    show();
  };
  const close = el("button.quiet", {"aria-label": "Dismiss", onclick: dismiss}, icon("close"));
  notice.replaceChildren(buttonFor(noticed, noticed.heading), close);
}

function show() {
  const all = handouts();
  const unread = all.filter((each) => !read.has(each.name));
  if (opened) followOpened(all.find((each) => each.name === opened.name));
  showLists(all);
  showNotice(unread);
  document.getElementById("handouts-tab").classList.toggle("has-news", unread.length > 0 && pane.hidden);
}

document.getElementById("panes").append(notice);
pane.addEventListener("shown", () => {
  noticed = null;
  show();
  markRead(handouts());
});
for (const part of Object.keys(LISTS)) link.on(part, show);
show();
