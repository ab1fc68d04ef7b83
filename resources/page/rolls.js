// Rolling from a phone. What is asked, offered or has come of a roll lies above the tabs.
import {allows, el} from "./kit.js";
import {icon} from "./icons.js";
import {openFreeRoll} from "./roll_free.js";
import {questionPanel} from "./roll_question.js";
import {offerPanel, resultPanel} from "./roll_result.js";

export {openRoll} from "./roll_form.js";

const waiting = el("p.roll-waiting", {role: "status", hidden: true}, "Your roll is waiting for the GM");
const properties = {id: "free-roll", "aria-label": "Roll any dice", hidden: true, onclick: openFreeRoll};
const freeRoll = el("button", properties, icon("dice"));

document.getElementById("phone-top").append(freeRoll);
document.getElementById("phone-foot").append(resultPanel, offerPanel, waiting, questionPanel);

link.on("allowed", () => { freeRoll.hidden = !allows("roll"); });
link.on("waits_for_gm", (waits) => { waiting.hidden = !waits; });
