// Choosing who plays, and under which variants, readings and options.
import { labelled, menu, onSubmit, openDialog } from "./forms.js";
import { byId, send } from "./game.js";
import { element } from "./table/elements.js";

const controls = (id) => [...byId(id).querySelectorAll("select, input")];

function fill(id, rows) {
  byId(id).hidden = !rows.length;
  byId(id).lastChild.replaceChildren(...rows);
}

function drawChoice({ name, text, options, range, value }) {
  const control = options.length
    ? menu(options, value)
    : Object.assign(element("input"), { type: "number", min: range[0], max: range[1], value, required: true });
  Object.assign(control.dataset, { name, was: value });
  return labelled(text, control);
}

function drawVariant([text, value, checked]) {
  return element("label", "check", "", Object.assign(element("input"), { type: "checkbox", value, checked }), text);
}

function showSeats() {
  [...byId("seated").children].forEach((each, seat) => { each.hidden = seat >= Number(byId("count").value); });
}

const changed = (id) => Object.fromEntries(
  controls(id).filter((each) => each.value !== each.dataset.was).map((each) => [each.dataset.name, each.value]));

byId("show-settings").addEventListener("click", () => send("settings", {}, ({ settings }) => {
  const { counts, players, seats, agents, seated, variants, readings, options } = settings;
  menu(counts.map((count) => [count, count]), players, byId("count"));
  byId("seated").replaceChildren(...seats.map((name, seat) => labelled(name, menu(agents, seated[seat] ?? seated.at(-1)))));
  showSeats();
  fill("variants", variants.map(drawVariant));
  fill("readings", readings.map(drawChoice));
  fill("options", options.map(drawChoice));
  openDialog("settings");
}));

byId("count").addEventListener("change", showSeats);

onSubmit("settings", () => send("configure", {
  players: Number(byId("count").value),
  seated: controls("seated").map((each) => each.value),
  variants: controls("variants").filter((each) => each.checked).map((each) => each.value),
  readings: changed("readings"),
  options: changed("options"),
}, () => byId("settings").close()));
