// The form of a die or an action on the sheet. The laptop fills it in afresh at each change.
import {allows, ask, el, openPanel} from "./kit.js";

const MOST_CHIPS = 6;

// Opens the roll of a die or an action on the sheet.
export async function openRoll({action, params}) {
  const filled = {action, params, target: "", values: {}};
  const {value} = await ask({type: "PrepareRoll", ...filled});
  if (value) opened = new RollForm(filled, value);
}

let opened = null;
// Someone may have moved, or the turn have come round.
link.onUpdate((changed, done) => {
  done();
  if (!opened || Object.keys(changed).length === 0) return;
  if (allows("roll")) opened.refreshSoon();
  else opened.body.close();
});

class RollForm {
  constructor(filled, form) {
    this.filled = filled;
    this.shown = {}; // by part, what it was last drawn from
    this.timer = null;
    this.targets = el("div");
    this.main = el("div");
    this.others = el("div");
    this.numbers = el("small");
    this.adjust = el("details.roll-adjust", {}, el("summary", {}, "Adjust", this.numbers), this.others);
    this.adjust.ontoggle = () => {
      if (this.adjust.open) this.adjust.scrollIntoView({block: "start"});
    };
    this.objections = el("p.roll-objections", {role: "status"});
    this.button = el("button.main.roll-button", {id: "roll-now", onclick: () => this.roll()});
    const help = form.help && el("p.roll-help", {}, form.help);
    const foot = el("div.roll-foot", {}, this.objections, this.button);
    this.body = openPanel(form.title, help, this.main, this.targets, this.adjust, foot);
    this.body.classList.add("roll-form");
    this.body.addEventListener("closed", () => {
      clearTimeout(this.timer);
      if (opened === this) opened = null;
    });
    this.show(form);
  }

  show(form) {
    this.form = form;
    this.filled.target = form.target;
    const others = form.params.filter((param) => !param.is_main);
    this.redraw("targets", [form.targets, form.target], () => this.targetList(form));
    this.redrawParams("main", form.params.filter((param) => param.is_main));
    this.redrawParams("others", others);
    this.adjust.hidden = others.length === 0;
    const numbers = others.filter((param) => param.control === "number" && Number(param.value));
    this.numbers.textContent = numbers.map((param) => `${param.label} ${param.value}`).join(" · ");
    this.objections.textContent = form.objections.join(" ");
    const lacksTarget = form.needs_target && !form.target;
    this.button.disabled = lacksTarget || form.objections.length > 0;
    const caption = lacksTarget ? `Pick the ${form.target_label}` : "Roll";
    this.button.replaceChildren(caption, ...(form.chance ? [el("small", {}, form.chance)] : []));
  }

  redraw(part, from, draw) {
    const text = JSON.stringify(from);
    if (text !== this.shown[part]) this[part].replaceChildren(...draw());
    this.shown[part] = text;
  }

  redrawParams(part, params) {
    if (this[part].querySelector("input:focus, select:focus")) return;
    this.redraw(part, params, () => params.map((param) => this.control(param)));
  }

  // Has the form filled in afresh. Only a change by the player may complain.
  async refresh({quietly} = {}) {
    clearTimeout(this.timer);
    this.timer = null;
    const request = {type: "PrepareRoll", ...this.filled};
    const asked = JSON.stringify(this.filled);
    const reply = await (quietly ? new Promise((then) => link.ask(request, then)) : ask(request));
    if (reply.value && asked === JSON.stringify(this.filled)) this.show(reply.value);
  }

  refreshSoon() {
    this.timer = this.timer || setTimeout(() => this.refresh({quietly: true}), 1000);
  }

  async roll() {
    this.button.disabled = true;
    const reply = await ask({type: "MakeRoll", ...this.filled});
    if (!reply.problem) return this.body.close();
    this.button.disabled = false;
    return this.refresh({quietly: true});
  }

  set(key, value) {
    this.filled.values[key] = value;
    this.refresh();
  }

  aimAt(key) {
    const mayHaveNone = !this.form.needs_target && key === this.filled.target;
    this.filled.target = mayHaveNone ? "" : key;
    this.refresh();
  }

  targetList(form) {
    if (form.targets.length === 0) return [];
    const rows = form.targets.map((target) => el(
      `button.is-${target.out ? "out" : target.side}`,
      {"aria-pressed": target.key === form.target, onclick: () => this.aimAt(target.key)},
      el("span.grow", {}, target.name, target.note && el("small", {}, target.note)),
      el("span.muted", {}, target.distance),
    ));
    return [el("h3.heading", {}, form.target_label), el("div.list.roll-targets", {}, rows)];
  }

  control(param) {
    const {key, label, value, options} = param;
    if (param.control === "flag") {
      const isOn = value === "yes";
      return chip(label, isOn, () => this.set(key, isOn ? "no" : "yes"));
    }
    if (param.control === "number" || param.control === "text") return this.entry(param);
    if (param.control === "one" && options.length > MOST_CHIPS) {
      const listed = options.map((each) => el("option", {value: each.value}, each.label));
      const menu = el("select", {"aria-label": label}, listed);
      menu.value = value;
      menu.onchange = () => {
        menu.blur();
        this.set(key, menu.value);
      };
      return el("div.roll-param", {}, el("span.grow", {}, label), menu);
    }
    const chips = options.map((each) => {
      if (param.control === "one") {
        return chip(each.label, each.value === value, () => this.set(key, each.value));
      }
      const isOn = value.includes(each.value);
      const toggled = isOn ? value.filter((name) => name !== each.value) : [...value, each.value];
      return chip(each.label, isOn, () => this.set(key, toggled));
    });
    return el("div", {}, el("h3.heading", {}, label), el("div.chips", {}, chips));
  }

  entry({key, label, value, control}) {
    const input = el("input", {value, maxLength: 40, "aria-label": label, autocomplete: "off"});
    input.oninput = () => {
      this.filled.values[key] = input.value;
      this.refreshSoon();
    };
    input.onchange = () => this.set(key, input.value);
    if (control === "text") return el("div.roll-param", {}, el("span.grow", {}, label), input);
    input.inputMode = "decimal";
    const step = (words, by) => el("button", {"aria-label": `${label} ${words}`, onclick: () => {
      input.value = (Number(input.value) || 0) + by;
      this.set(key, input.value);
    }}, by < 0 ? "−" : "+");
    const name = el("span.grow", {}, label);
    return el("div.roll-param.is-number", {}, name, step("down", -1), input, step("up", 1));
  }
}

function chip(words, isOn, onclick) {
  return el("button.chip", {"aria-pressed": isOn, onclick}, words);
}
