import { element } from "./table/elements.js";
import { drawTable } from "./table/table.js";

const { parts, examples } = JSON.parse(document.getElementById("examples").textContent);

function drawingOf(number) {
  const [spots, boards] = parts[number].map((numbers) => numbers.map((each) => parts[each]));
  return { spots, boards };
}

// A play that is shorter than the other stays at its last frame.
const frameOf = ({ views }, view, at) => views[view][Math.min(Math.max(at, 0), views[view].length - 1)];

function drawPlay(play, other, view, at) {
  const [text, now] = frameOf(play, view, at);
  const [headline, narration, details] = parts[text];
  const told = element(
    "div", at < play.views[view].length ? "told" : "told past", "",
    element("p", "headline", headline),
    ...narration.map((line) => element("p", "", line)),
    element("ul", "", "", ...details.map((line) => element("li", "", line))),
  );
  const [earlier, beside] = [frameOf(play, view, at - 1), frameOf(other, view, at)].map(([, each]) => drawingOf(each));
  const table = drawTable(parts[play.kit], drawingOf(now), { earlier, beside });
  return element("div", "play", "", element("h5", "", play.title), told, table);
}

function stepper({ seats, plays, notes, view }) {
  const root = document.getElementById("stepper").content.firstElementChild.cloneNode(true);
  const [back, count, next, switcher] = [".back", ".count", ".next", ".views"].map((s) => root.querySelector(s));
  const last = Math.max(...plays.map((play) => play.views[0].length)) - 1;
  let at = 0;
  root.classList.toggle("two", plays.length > 1);
  // Two whole tables side by side would fill many screens of a phone.
  root.querySelector(".outlines input").checked = plays.length > 1 && matchMedia("(max-width: 42rem)").matches;
  switcher.append(...seats.map((name) => element("button", "", name)));

  function draw() {
    count.textContent = `${at + 1} / ${last + 1}`;
    back.setAttribute("aria-disabled", at === 0);
    next.setAttribute("aria-disabled", at === last);
    [...switcher.children].forEach((button, index) => button.setAttribute("aria-pressed", index === view));
    const drawn = plays.map((play, index) => drawPlay(play, plays.at(index - 1), view, at));
    root.querySelector(".plays").replaceChildren(...drawn);
    root.querySelector(".notes").replaceChildren(...(at === last ? notes : []).map((line) => element("p", "", line)));
  }

  function step(by) {
    at = Math.min(Math.max(at + by, 0), last);
    draw();
  }

  back.addEventListener("click", () => step(-1));
  next.addEventListener("click", () => step(1));
  root.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") step(key === "ArrowLeft" ? -1 : 1);
  });
  [...switcher.children].forEach((button, index) => button.addEventListener("click", () => {
    view = index;
    draw();
  }));
  draw();
  return root;
}

for (const details of document.querySelectorAll("details.example")) {
  const open = () => details.append(stepper(examples[details.dataset.example]));
  details.addEventListener("toggle", open, { once: true });
}
