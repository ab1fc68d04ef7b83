// Lays out a note, which comes as a tree. Only the elements that are named here can be made.
import {el} from "./kit.js";

const TAGS = new Set([
  "p", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "table", "tr", "th", "td",
  "b", "i", "s", "code", "mark", "sup", "br", "hr",
]);

// `onPicture` is called with the address of a picture that is tapped.
export function noteOf(nodes, onPicture) {
  function make(node) {
    if (typeof node === "string") return node;
    if (node.picture) return el("img", {src: node.picture, alt: "A picture", onclick: () => onPicture(node.picture)});
    if (node.kind === "box") return el("blockquote", {}, node.children[0].children[0].children.map(make));
    const tag = TAGS.has(node.kind) ? node.kind : "span";
    const element = el(tag, tag === "ol" ? {start: node.start} : {}, node.children.map(make));
    return tag === "table" ? el("div.note-table", {}, element) : element;
  }
  return el("div.note", {}, nodes.map(make));
}
