// A hero's phone. The order of these imports is the order of the tabs.
import "./frame.js";
import "./back.js";
import "./rolls.js";
import "./sheet.js";
import "./map.js";
import "./turns.js";
import "./log.js";
import "./handouts.js";
