// Rolling from a phone.
import {ask} from "./kit.js";

// Opens the roll of a die or an action on the sheet.
export function openRoll({action, params}) {
  return ask({type: "PrepareRoll", action, params});
}
