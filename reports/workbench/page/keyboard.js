// Playing without a mouse: arrows go between what can be picked, and focus outlives each redrawing.
import { byId } from "./game.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SHORTCUTS = { u: "undo", r: "redo", h: "hint", escape: "back" };
const felt = byId("felt");
let [usesKeys, lastSpot] = [false, null];

function middle(of) {
  const { x, y, width, height } = of.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

function focusBest(cost) {
  const costs = [...felt.querySelectorAll(".target")].map((each) => [cost(middle(each)), each]);
  const [[, best] = []] = costs.filter(([each]) => each < Infinity).sort(([one], [other]) => one - other);
  if (!best) return false;
  for (const [, each] of costs) each.tabIndex = each === best ? 0 : -1;
  best.focus();
  return true;
}

function step(from, [right, down]) {
  const [fromX, fromY] = middle(from);
  focusBest(([x, y]) => {
    const [along, across] = [(x - fromX) * right + (y - fromY) * down, (x - fromX) * down + (y - fromY) * right];
    return along > 1 ? along + 3 * Math.abs(across) : Infinity;
  });
}

document.addEventListener("pointerdown", () => { usesKeys = false; });

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  usesKeys = true;
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog, select, input")) return;
  const shortcut = byId(SHORTCUTS[key.toLowerCase()]);
  if (target.matches(".target") && key in ARROWS) step(target, ARROWS[key]);
  else if (target.matches(".target") && (key === "Enter" || key === " ")) {
    lastSpot = middle(target);
    target.click();
  } else if (shortcut?.checkVisibility()) shortcut.click();
  else return;
  event.preventDefault();
});

byId("turn").addEventListener("click", () => { lastSpot = null; });

// What had the focus may be gone, or may no longer be a choice.
document.addEventListener("offer", () => queueMicrotask(() => {
  const held = document.activeElement;
  const isKept = held.checkVisibility() && !held.disabled && !held.matches("body, #status, #felt :not(.target)");
  if (!usesKeys || isKept) return;
  const choices = document.querySelectorAll("#buttons button, #long-list select, #turn > .main, #cover button");
  const button = [...choices].find((each) => each.checkVisibility());
  const [nearX, nearY] = lastSpot ?? [0, 0];
  if ((lastSpot || !button) && focusBest(([x, y]) => Math.hypot(x - nearX, y - nearY))) return;
  (button ?? byId("status")).focus();
}));
