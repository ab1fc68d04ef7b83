// Tells what the fingers on a surface are doing. It knows nothing of what lies under them.

const SLOP = 9; // pixels that a finger may stray and still be tapping or holding
export const HOLD_TIME = 550; // ms
const DOUBLE_TAP_TIME = 320;
const DOUBLE_TAP_SLOP = 40;
const WHEEL = 0.002;

export const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
const middle = (one, other) => [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];

// `to` has these, which are given spots on the surface:
//   drag(from, to); pinch(from, to, factor); doubleTap(spot).
// It may also have:
//   tap(spot), which returns whether it used the tap up; hold(spot); beginDrag(spot); endDrag().
export function watchGestures(surface, to) {
  const fingers = new Map(); // by pointer's id, where each is
  let state = null; // "still", "dragging", "pinching" or "held"
  let holdTimer = null;
  let lastTap = null;

  function spotOf(event) {
    const box = surface.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  function become(next) {
    clearTimeout(holdTimer);
    if (state === "dragging") to.endDrag?.();
    state = next;
  }

  function tap(spot, time) {
    const isSoon = lastTap && time - lastTap.time < DOUBLE_TAP_TIME;
    const isSecond = isSoon && distance(spot, lastTap.spot) < DOUBLE_TAP_SLOP;
    lastTap = null;
    if (isSecond) to.doubleTap(spot);
    else if (!to.tap?.(spot)) lastTap = {spot, time};
  }

  function press(event) {
    const spot = spotOf(event);
    if (event.isPrimary) fingers.clear();
    surface.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, spot);
    if (fingers.size > 1) return become("pinching");
    become("still");
    holdTimer = setTimeout(() => {
      become("held");
      to.hold?.(spot);
    }, HOLD_TIME);
  }

  function move(event) {
    const from = fingers.get(event.pointerId);
    const spot = spotOf(event);
    if (!from || (state === "still" && distance(from, spot) < SLOP)) return;
    fingers.set(event.pointerId, spot);
    if (state === "still" || state === "held") {
      become("dragging");
      to.beginDrag?.(from);
    }
    if (state === "dragging") return to.drag(from, spot);
    const [, other] = [...fingers].find(([id]) => id !== event.pointerId) || [];
    if (!other) return to.pinch(from, spot, 1);
    const factor = (distance(spot, other) || 1) / (distance(from, other) || 1);
    to.pinch(middle(from, other), middle(spot, other), factor);
  }

  function lift(event) {
    const spot = fingers.get(event.pointerId);
    if (!fingers.delete(event.pointerId) || fingers.size) return;
    const isTap = state === "still" && event.type === "pointerup";
    become(null);
    if (isTap) tap(spot, event.timeStamp);
  }

  function wheel(event) {
    event.preventDefault();
    to.pinch(spotOf(event), spotOf(event), Math.exp(-event.deltaY * WHEEL));
  }

  surface.addEventListener("pointerdown", press);
  surface.addEventListener("pointermove", move);
  surface.addEventListener("pointerup", lift);
  surface.addEventListener("pointercancel", lift);
  surface.addEventListener("wheel", wheel, {passive: false});
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
}
