// Brings elements up to date in place, so that a finger or the scrolling keeps hold of them.

// Makes the children of `parent` like these new ones, reusing those of the same kind.
export function patchChildren(parent, wanted) {
  const present = [...parent.childNodes];
  wanted.forEach((node, place) => {
    if (place >= present.length) parent.append(node);
    else if (present[place].nodeName !== node.nodeName) present[place].replaceWith(node);
    else patch(present[place], node);
  });
  present.slice(wanted.length).forEach((node) => node.remove());
}

function patch(node, wanted) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== wanted.data) node.data = wanted.data;
    return;
  }
  for (const {name} of [...node.attributes]) {
    if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const {name, value} of wanted.attributes) {
    if (node.getAttribute(name) === value) continue;
    if (name === "style") node.style.cssText = value; // the page's policy forbids the attribute
    else node.setAttribute(name, value);
  }
  node.onclick = wanted.onclick;
  patchChildren(node, [...wanted.childNodes]);
}
