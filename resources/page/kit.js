// What the phone's panes are built with. Text always goes in as text, never as markup.
import {icon} from "./icons.js";

const TOAST_TIME = 3500; // ms
const phone = document.getElementById("phone"); // is "turned" to each tab or panel that opens
const tabs = new Map(); // by name: {button, pane}
const tabLeftOpen = recall("tab");
let toastTimer = null;
let panelInFront = null;

// Makes an element, as in el("button.main", {onclick: roll}, "Roll"). Empty children are skipped.
export function el(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties || {})) {
    if (name === "role" || name.startsWith("aria-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

// Keeps a value for the next time that the page is loaded, unless the browser forbids that.
export function remember(name, value) {
  try {
    localStorage.setItem(name, JSON.stringify(value));
  } catch {
    // It is only a convenience.
  }
}

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(name));
  } catch {
    return null;
  }
}

// Forgets all that is remembered, apart from the tab that is open.
export function forget() {
  const tab = recall("tab");
  if (tab === null) return; // the browser keeps nothing
  localStorage.clear();
  remember("tab", tab);
}

export function toast(words) {
  const element = document.getElementById("toast");
  element.textContent = words;
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { element.hidden = true; }, TOAST_TIME);
}

// Sends a request, shows any problem, and resolves to {value} or {problem}.
export function ask(request) {
  return new Promise((resolve) => link.ask(request, (reply) => {
    if (reply.problem) toast(reply.problem);
    resolve(reply);
  }));
}

// Whether the GM allows a kind of request.
export function allows(permission) {
  return (link.part("allowed") || []).includes(permission);
}

// Adds a tab, and returns its pane. The pane gets a "shown" event whenever it comes to the front.
export function addTab(name, label) {
  const pane = el("section.pane", {id: `${name}-pane`, role: "tabpanel", hidden: true});
  const properties = {id: `${name}-tab`, role: "tab", onclick: () => showTab(name)};
  const button = el("button", properties, icon(name), label);
  document.getElementById("panes").append(pane);
  document.getElementById("tabs").append(button);
  tabs.set(name, {button, pane});
  if (tabs.size === 1 || name === tabLeftOpen) showTab(name);
  return pane;
}

export function showTab(name) {
  for (const [each, {button, pane}] of tabs) {
    pane.hidden = each !== name;
    button.setAttribute("aria-selected", each === name);
  }
  remember("tab", name);
  phone.dataset.tab = name;
  phone.dispatchEvent(new Event("turned"));
  tabs.get(name).button.classList.remove("has-news");
  tabs.get(name).pane.dispatchEvent(new Event("shown"));
}

// Puts a dot on a tab that is not at the front.
export function markTab(name) {
  const {button, pane} = tabs.get(name);
  button.classList.toggle("has-news", pane.hidden);
}

// Opens a panel at the bottom, in place of any other, and returns its body.
// The body has `close()`, and gets a "closed" event however it goes.
export function openPanel(title, ...children) {
  closePanel();
  const body = el("div.bottom-sheet-body", {}, ...children);
  const closeButton = el("button.quiet", {"aria-label": "Close", onclick: closePanel}, icon("close"));
  const head = el("header", {}, el("h2", {}, title), closeButton);
  const panel = el("div.bottom-sheet", {role: "dialog", "aria-label": title}, head, body);
  const scrim = el("div.scrim", {}, panel);
  scrim.onclick = (event) => {
    if (event.target === scrim) closePanel();
  };
  body.close = () => {
    if (panelInFront && panelInFront.body === body) closePanel();
  };
  phone.append(scrim);
  phone.dispatchEvent(new Event("turned"));
  panelInFront = {scrim, body};
  return body;
}

// Closes the panel at the bottom, and returns whether there was one.
export function closePanel() {
  if (!panelInFront) return false;
  const {scrim, body} = panelInFront;
  panelInFront = null;
  scrim.remove();
  body.dispatchEvent(new Event("closed"));
  return true;
}

// A bar of health, from 0 to 1.
export function healthBar(health) {
  const level = health > 0.5 ? "high" : health > 0.25 ? "middling" : "low";
  const filled = el(`span.${level}`);
  filled.style.width = `${Math.max(0, Math.min(1, health)) * 100}%`;
  return el("div.bar", {}, filled);
}

// What a pane says while it has nothing to show.
export function emptyState(iconName, heading, words) {
  return el("div.empty", {}, icon(iconName), el("h2", {}, heading), el("p", {}, words));
}
