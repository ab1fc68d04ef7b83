// The browser's Back, which a thumb also does by a slip. It closes what is in front, or else warns.
import {closePanel, toast} from "./kit.js";
import {closeViewer} from "./picture_viewer.js";

const AT_THE_TABLE = "at the table";

// Adds the one entry to the history that Back then takes. Browsers skip one that no tap has made.
function holdOn() {
  if (history.state !== AT_THE_TABLE) history.pushState(AT_THE_TABLE, "");
}

document.getElementById("phone").addEventListener("click", holdOn, true);
window.addEventListener("popstate", () => {
  if (history.state === AT_THE_TABLE) return;
  if (closeViewer() || closePanel()) holdOn();
  else toast("Go back once more to leave the table");
});
