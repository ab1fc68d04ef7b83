// What the phone's panes are built with. Text always goes in as text, never as markup.

const TOAST_TIME = 3500; // ms
const tabs = new Map(); // by name: {button, pane}
let toastTimer = null;

// Makes an element, as in el("button.main", {onclick: roll}, "Roll"). Empty children are skipped.
export function el(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  Object.assign(element, properties);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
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
  const pane = el("section.pane", {id: `${name}-pane`, hidden: true});
  const button = el("button", {id: `${name}-tab`, role: "tab", onclick: () => showTab(name)}, label);
  document.getElementById("panes").append(pane);
  document.getElementById("tabs").append(button);
  tabs.set(name, {button, pane});
  if (tabs.size === 1) showTab(name);
  return pane;
}

export function showTab(name) {
  for (const [each, {button, pane}] of tabs) {
    pane.hidden = each !== name;
    button.setAttribute("aria-selected", each === name);
  }
  tabs.get(name).button.classList.remove("has-news");
  tabs.get(name).pane.dispatchEvent(new Event("shown"));
}

// Puts a dot on a tab that is not at the front.
export function markTab(name) {
  const {button, pane} = tabs.get(name);
  button.classList.toggle("has-news", pane.hidden);
}
