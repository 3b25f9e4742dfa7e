// What the dialogs are made of.
import { byId } from "./game.js";
import { element } from "./table/elements.js";

export function openDialog(id) {
  byId(id).querySelector(".trouble").textContent = "";
  if (!byId(id).open) byId(id).showModal();
}

export function menu(options, value, made = element("select")) {
  made.replaceChildren(...options.map(([text, own]) => new Option(text, own, own === value, own === value)));
  return made;
}

export const labelled = (text, control) => element("label", "", "", element("span", "", text), control);

export function onSubmit(id, submit) {
  byId(id).querySelector("form").addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
}

for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector(".close").addEventListener("click", () => dialog.close());
}
