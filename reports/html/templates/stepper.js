"use strict";
// Every text from a spec reaches the page through textContent, and never as markup.
const { parts, examples } = JSON.parse(document.getElementById("examples").textContent);
const HUES = new Map(Object.entries({
  red: 2, orange: 28, yellow: 50, green: 125, cyan: 185, blue: 215, purple: 275, violet: 275, pink: 330,
}));
const MOST_COPIES_DRAWN = 4;

function element(tag, className, text, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  if (text) made.textContent = text;
  made.append(...children);
  return made;
}

function tinted(made, hue) {
  made.style.setProperty("--hue", hue);
  return made;
}

// The golden angle keeps neighbouring kinds far apart in colour.
const hueOf = (index) => (35 + index * 137.5) % 360;

function drawChips([text, shade, copies, faceDown, label]) {
  const style = `chip ${shade === null ? "unseen" : faceDown ? "down" : ""}`;
  const chip = () => tinted(element("span", style, text), HUES.get(label) ?? hueOf(shade ?? 0));
  if (copies <= (shade === null ? MOST_COPIES_DRAWN : 1)) return Array.from({ length: copies }, chip);
  const pile = chip();
  pile.append(element("b", "", ` ×${copies}`));
  return [pile];
}

function outlined(made, hasChanged, isApart) {
  made.classList.toggle("changed", hasChanged);
  made.classList.toggle("apart", isApart);
  return made;
}

function drawSpot([name, , text, chips]) {
  const content = chips?.length ? chips.flatMap(drawChips) : [element("span", "value", text)];
  const style = `spot ${chips ? "zone" : "variable"}`;
  return element("div", style, "", element("span", "name", name), element("div", "", "", ...content));
}

function styled(made, properties) {
  for (const [name, value] of Object.entries(properties)) made.style.setProperty(`--${name}`, value);
  return made;
}

// Plain squares fill a grid. Hexes, and whatever has links, are placed by a `plan`.
function drawBoard([floor, glyphs, legend], earlier, other) {
  const [cells, shades, axes, pieces, plan] = parts[floor];
  const [layout, width, height, links] = plan ?? ["", 0, 0, []];
  const grid = element("div", plan ? `plan ${layout}` : "board");
  const mark = (glyph) =>
    pieces.includes(glyph) ? tinted(element("b", "piece", glyph), hueOf(pieces.indexOf(glyph) + 1)) : element("span", "", glyph);
  const put = (made, x, y) => {
    if (plan) styled(made, { x, y });
    else made.style.gridArea = `${y + 1} / ${x + 1}`;
    grid.append(made);
  };
  const marked = (className, index) => {
    const glyph = parts[glyphs][index];
    const differsFrom = (board) => board?.[0] === floor && parts[board[1]][index] !== glyph;
    return outlined(element("span", className, "", mark(glyph)), differsFrom(earlier), differsFrom(other));
  };
  styled(grid, plan ? { width, height } : { columns: Math.max(...cells.map(([x]) => x)) + 1 });
  for (const [x, y, name] of axes) put(element("span", "axis", name), x, y);
  links.forEach(([x, y, length, angle, name, details, shade, colour, numbers], index) => {
    const line = styled(element("span", "link"), { length, angle });
    const hasNamedColours = links.some((link) => HUES.has(link[7]));
    line.classList.toggle("neutral", shade < 0 || (hasNamedColours && !HUES.has(colour)));
    put(tinted(line, HUES.get(colour) ?? hueOf(shade)), x, y);
    const sign = marked("sign", cells.length + index);
    sign.firstChild.textContent ||= numbers;
    sign.title = line.title = details ? `${name} · ${details}` : name;
    put(sign, x, y);
  });
  cells.forEach(([x, y, name, shade], index) => {
    const [colour, colourName] = shades[shade] ?? [];
    const cell = marked("cell", index);
    const hasNamedColours = shades.some(([label]) => HUES.has(label));
    if (hasNamedColours && !HUES.has(colour)) cell.classList.add("neutral");
    cell.title = colourName ? `${name} · ${colourName}` : name;
    put(tinted(cell, HUES.get(colour) ?? hueOf(shade)), x, y);
    if (layout === "graph") put(element("span", "town", name), x, y);
  });
  const key = parts[legend].map(([glyph, meaning]) =>
    element("span", "", "", mark(glyph), ` ${meaning}`));
  return element("div", "floor", "", grid, element("p", "glyphs", "", ...key));
}

// `other` is the other play's table, or this one again if there is only one play.
function drawTable(seats, table, earlier, other) {
  const [spots, boards] = parts[table];
  const [spotsBefore, boardsBefore] = parts[earlier];
  const [otherSpots, otherBoards] = parts[other];
  const [before, beside] = [new Set(spotsBefore), new Set(otherSpots)];
  const areas = [null, ...seats].map((name) =>
    element("div", name ? "area seat" : "area middle", "", ...(name ? [element("h5", "", name)] : [])));
  for (const number of spots) {
    const [, owner, , chips] = parts[number];
    const [hasChanged, isApart] = [!before.has(number), !beside.has(number)];
    if (hasChanged || isApart || chips?.length !== 0) {
      areas[(owner ?? -1) + 1].append(outlined(drawSpot(parts[number]), hasChanged, isApart));
    }
  }
  const floors = boards.map((board, index) => drawBoard(board, boardsBefore[index], otherBoards[index]));
  return element("div", "table", "", ...floors, ...areas.filter((area) => area.querySelector(".spot")));
}

// A play that is shorter than the other stays at its last frame.
const frameOf = ({ views }, view, at) => views[view][Math.min(Math.max(at, 0), views[view].length - 1)];

function drawPlay(seats, play, other, view, at) {
  const [text, now] = frameOf(play, view, at);
  const [headline, narration, details] = parts[text];
  const told = element(
    "div", at < play.views[view].length ? "told" : "told past", "",
    element("p", "headline", headline),
    ...narration.map((line) => element("p", "", line)),
    element("ul", "", "", ...details.map((line) => element("li", "", line))),
  );
  const table = drawTable(seats, now, frameOf(play, view, at - 1)[1], frameOf(other, view, at)[1]);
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
    const drawn = plays.map((play, index) => drawPlay(seats, play, plays.at(index - 1), view, at));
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

const filter = document.getElementById("filter");
filter.hidden = false;
filter.addEventListener("input", () => {
  const wanted = filter.value.toLowerCase().split(/\s+/);
  for (const entry of document.querySelectorAll(".entry")) {
    const text = [...entry.querySelectorAll("h4, .answer")].map((each) => each.textContent).join(" ");
    entry.hidden = !wanted.every((word) => text.toLowerCase().includes(word));
  }
  for (const part of document.querySelectorAll(".part")) part.hidden = !part.querySelector(".entry:not([hidden])");
  document.getElementById("unanswered").hidden = Boolean(document.querySelector(".entry:not([hidden])"));
});
