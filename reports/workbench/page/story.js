// The story so far, the latest first, and the branches that were left.
import { showLuck } from "./luck.js";
import { byId, onScreen, recallMore, send } from "./game.js";
import { seated } from "./table/colours.js";
import { element } from "./table/elements.js";

const MOST_DETAILS = 6;

function drawDetails(lines) {
  const list = (own) => element("ul", "", "", ...own.map((line) => element("li", "", line)));
  if (lines.length <= MOST_DETAILS) return [list(lines)];
  const rest = lines.slice(MOST_DETAILS - 1);
  return [list(lines.slice(0, MOST_DETAILS - 1)), element("details", "", "", element("summary", "", `+${rest.length}`), list(rest))];
}

function drawEntry({ number, until, seat, headline, narration, details, breaches, has_luck: hasLuck }, isLatest) {
  const tools = byId("entry-tools").content.firstElementChild.cloneNode(true);
  const [fix, rewind] = tools.children;
  fix.hidden = !hasLuck;
  rewind.hidden = isLatest;
  fix.addEventListener("click", () => showLuck({ number, until }));
  rewind.addEventListener("click", () => send("rewind", { number, until }));
  for (const each of tools.children) each.setAttribute("aria-label", `${each.textContent} (${number}. ${headline})`);
  const entry = element(
    "li", seat === null ? "" : "moved", "",
    element("p", "headline", "", element("span", "number", `${number}`), headline),
    ...narration.map((line) => element("p", "", line)),
    ...drawDetails(details),
    ...breaches.map((line) => element("p", "breach", line)),
    tools,
  );
  return seat === null ? entry : seated(entry, seat);
}

function drawBranch(text, number) {
  const made = element("button", "", text);
  made.addEventListener("click", () => send("branch", { number }));
  return made;
}

onScreen(({ story, branches = [] }, before) => {
  const entries = story?.entries ?? [];
  const told = before?.story?.entries.at(-1)?.until ?? Infinity;
  const news = entries.filter(({ number }) => number > told);
  byId("story").querySelector("ol").replaceChildren(...entries.map((each) => drawEntry(each, each === entries.at(-1))).reverse());
  byId("latest").textContent = news.flatMap(({ headline, narration }) => [headline, ...narration]).join(". ");
  byId("earlier").hidden = !story?.is_cut;
  byId("branches").hidden = !branches.length;
  byId("branches").querySelector("span").textContent = `(${branches.length})`;
  byId("branches").lastChild.replaceChildren(...branches.map(drawBranch));
});

byId("earlier").addEventListener("click", recallMore);
