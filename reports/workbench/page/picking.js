// Choosing a move, by clicks on the table and by buttons. The server says what each click leaves.
import { byId, game, onScreen, send } from "./game.js";
import { element } from "./table/elements.js";

const MOST_BUTTONS = 40;
const [felt, longList, suggestion] = ["felt", "long-list", "suggestion"].map(byId);
let [offer, isPicking] = [null, false];

async function pick(clicked, picks = offer?.picks) {
  if (!offer || isPicking) return;
  isPicking = true;
  await send("pick", { picks, clicked }, (answer) => answer.offer && showOffer(answer.offer));
  isPicking = false;
}

function button([text, id], picks) {
  const made = element("button", id === "#enough" ? "main" : "", text);
  made.dataset.pick = id;
  made.addEventListener("click", () => pick([id], picks));
  return made;
}

// Whatever has no part in a move is still read out, as a picture or a group with its name.
function markTargets() {
  const targets = new Set(offer?.targets);
  for (const each of felt.querySelectorAll("[data-id]")) {
    const { id, name } = each.dataset;
    const [isTarget, times] = [targets.has(id), offer?.picks.filter((picked) => picked === id).length];
    each.classList.toggle("target", isTarget);
    each.classList.toggle("picked", times > 0);
    each.dataset.times = times > 1 ? `✓${times}` : "✓";
    each.setAttribute("role", isTarget ? "button" : each.matches(".zone, .site") ? "group" : "img");
    each.setAttribute("aria-label", times ? `${name} ${each.dataset.times}` : name);
    if (isTarget) each.tabIndex = -1;
    else each.removeAttribute("tabindex");
  }
  felt.querySelector(".target")?.setAttribute("tabindex", 0);
  felt.classList.toggle("live", Boolean(offer));
}

// A table may be larger than the screen.
function bringIntoView(targets) {
  const isSeen = (each) => {
    const { x, y, width, height } = each.getBoundingClientRect();
    return each.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  if (!targets.some(isSeen)) targets.at(-1)?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function showOffer(next) {
  offer = next;
  const { prompt = "", buttons = [], barred = [], targets = [], picks = [] } = offer ?? {};
  const values = buttons.length > MOST_BUTTONS ? buttons.filter(([, id]) => id !== "#enough") : [];
  markTargets();
  byId("prompt").textContent = prompt;
  byId("advice").hidden = !(targets.length && felt.querySelector(".target") && !buttons.length);
  byId("buttons").replaceChildren(...buttons.slice(values.length).map((each) => button(each)));
  longList.hidden = !values.length;
  longList.firstChild.replaceChildren(...values.map(([text, id]) => new Option(text, id)));
  byId("barred").hidden = !barred.length;
  byId("barred").lastChild.replaceChildren(...barred.map((each) => button(each)));
  byId("back").hidden = !picks.length;
  byId("hint").disabled = !offer;
  if (!document.querySelector("dialog[open]")) bringIntoView([...felt.querySelectorAll(".target")]);
  document.dispatchEvent(new Event("offer"));
}

felt.addEventListener("click", ({ target }) => {
  const clicked = [];
  for (let each = target; each !== felt; each = each.parentElement) {
    clicked.push(...[each.dataset.id, each.dataset.within].filter(Boolean));
  }
  if (clicked.length) pick(clicked);
});

longList.addEventListener("submit", (event) => {
  event.preventDefault();
  pick([longList.firstChild.value]);
});

byId("back").addEventListener("click", () => pick([], offer.picks.slice(0, -1)));

byId("hint").addEventListener("click", async () => {
  const { stamp } = game.screen;
  byId("hint").classList.add("working");
  await send("hint", {}, ({ hint }) => {
    if (!hint || stamp !== game.screen.stamp) return;
    suggestion.lastChild.replaceWith(button(hint, []));
    suggestion.hidden = false;
    suggestion.lastChild.focus();
  });
  byId("hint").classList.remove("working");
});

onScreen((screen) => {
  suggestion.hidden = true;
  suggestion.lastChild.textContent = "";
  showOffer(screen.offer ?? null);
});
