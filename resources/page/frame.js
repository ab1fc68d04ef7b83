// The phone's frame: whose it is, and what it says while it is paused or has no hero.
import {el, emptyState, forget, healthBar, recall, remember} from "./kit.js";

const phone = document.getElementById("phone");
const noHero = emptyState("sheet", "No hero", "Ask the GM to give this phone a hero.");
let heroShown = null;

noHero.id = "no-hero";
noHero.hidden = true;
document.getElementById("panes").after(noHero);

// Only a reload is sure to leave nothing of a hero in any pane. The form for joining then says why.
function startAfresh(standing) {
  document.body.hidden = true;
  if (standing !== "admitted") history.replaceState(null, "", "#removed");
  location.reload();
}

function showOwner(owner) {
  const place = document.getElementById("owner");
  if (!owner) return place.replaceChildren();
  phone.style.setProperty("--hero", owner.color || "var(--accent)");
  const health = el("div.owner-health", {}, owner.health !== null && healthBar(owner.health), owner.hit_points);
  place.replaceChildren(el("h1", {}, owner.name), health);
}

link.on("owner", (owner) => {
  if (owner && owner.name !== recall("hero")) {
    forget();
    remember("hero", owner.name);
  }
  showOwner(owner);
});

link.onUpdate((changed, done) => {
  const {standing} = link.part("standing");
  const owner = link.part("owner");
  if (standing !== "admitted") forget();
  const hero = owner && owner.name;
  const isPhone = link.part("allowed") !== null;
  const isPaused = Boolean(link.part("paused"));
  if (heroShown && hero !== heroShown) startAfresh(standing);
  heroShown = hero;
  phone.hidden = !isPhone;
  phone.classList.toggle("is-paused", isPaused);
  document.getElementById("paused").hidden = !isPaused;
  noHero.hidden = !link.part("no_hero");
  phone.classList.toggle("has-no-hero", !noHero.hidden);
  done();
});

link.on("connection", (state) => phone.classList.toggle("is-offline", state !== "up"));

// A keyboard covers the page, and an iPhone then also slides its top out of view.
function followKeyboard() {
  const {height, offsetTop, scale} = visualViewport;
  const length = (pixels) => `${scale === 1 ? Math.max(0, pixels) : 0}px`;
  phone.style.setProperty("--keyboard", length(document.documentElement.clientHeight - height - offsetTop));
  phone.style.setProperty("--slid", length(offsetTop));
}

visualViewport.addEventListener("resize", followKeyboard);
visualViewport.addEventListener("scroll", followKeyboard);
