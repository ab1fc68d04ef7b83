// A hero's phone. The order of these imports is the order of the tabs.
import {el} from "./kit.js";

link.on("allowed", (allowed) => {
  document.getElementById("phone").hidden = allowed === null;
});

link.on("owner", (owner) => {
  document.getElementById("phone-top").replaceChildren(el("h1", {}, owner ? owner.name : ""));
});
