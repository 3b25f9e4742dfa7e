// The frame of the page: the bar, the status and the cover; the agents' turns; and watching the spec.
import "./felt.js";
import "./picking.js";
import "./keyboard.js";
import "./story.js";
import "./settings.js";
import "./openings.js";
import "./saving.js";
import { byId, game, onScreen, send } from "./game.js";
import { post, whileBusy } from "./server.js";
import { element } from "./table/elements.js";

// In milliseconds: the pause that lets a person follow an agent's moves, and between looks at the spec.
const PACE = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 450;
const WATCH = 500;
const [view, cover] = ["view", "cover"].map(byId);
const wait = (time) => new Promise((resolve) => setTimeout(resolve, time));
let isThinking = false;

function drawFrame(screen) {
  document.title = byId("title").textContent = screen.title;
  byId("rules").textContent = screen.rules;
  byId("problem").hidden = !screen.problem;
  byId("problem").lastElementChild.textContent = screen.problem;
  view.replaceChildren(...screen.kit.seats.map(([name], seat) => new Option(name, seat)), view.lastChild);
  view.value = screen.viewer ?? "all";
  byId("bar").lastElementChild.hidden = Boolean(screen.cover);
  cover.hidden = !screen.cover;
  cover.firstChild.textContent = screen.cover?.text;
  cover.lastChild.textContent = screen.cover?.button;
}

function drawStatus(screen, before) {
  byId("play").dataset.next = screen.next ?? "";
  byId("status").textContent = screen.status;
  byId("resume").hidden = screen.next !== "resume";
  byId("hide").hidden = screen.next !== "cover";
  byId("undo").disabled = !screen.may_undo;
  byId("redo").disabled = !screen.may_redo;
  // A note outlasts the agents' moves, which may follow too soon for it to be read.
  if (screen.notes.length || (before?.next !== "think" && before?.stamp !== screen.stamp)) {
    byId("notes").replaceChildren(...screen.notes.map((line) => element("p", "", line)));
  }
}

async function think() {
  if (isThinking) return;
  isThinking = true;
  while (game.screen.next === "think" && byId("lost").hidden) {
    await wait(PACE);
    const before = game.screen;
    await send("think");
    if (game.screen === before) break;
  }
  isThinking = false;
}

async function watch() {
  const wasLost = !byId("lost").hidden;
  const { edition, progress = null } = await post("poll");
  byId("training").hidden = progress === null;
  byId("training").lastChild.value = progress ?? 0;
  if (edition !== undefined && (wasLost || edition !== game.screen?.edition)) await send("look");
  setTimeout(watch, WATCH);
}

onScreen((screen, before) => {
  drawFrame(screen);
  drawStatus(screen, before);
  if (screen.next === "think") whileBusy(think);
});

for (const [id, command] of Object.entries({ restart: "restart", resume: "resume", hide: "cover", undo: "undo", redo: "redo" })) {
  byId(id).addEventListener("click", () => send(command));
}
view.addEventListener("change", () => send("view", { seat: view.value === "all" ? null : Number(view.value) }));
cover.lastChild.addEventListener("click", () => send("view", { seat: game.screen.cover.seat }));
byId("language").addEventListener("change", ({ target }) => send("language", { lang: target.value }, () => location.reload()));

await send("look");
watch();
