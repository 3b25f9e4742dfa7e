// Saving the play as a replay or as a case. The server writes no file.
import { openDialog } from "./forms.js";
import { byId, onScreen, send } from "./game.js";
import { element } from "./table/elements.js";

const written = byId("case").querySelector("textarea");

function showCase(text) {
  written.value = text;
  byId("case").hidden = !text;
}

byId("show-saving").addEventListener("click", () => openDialog("saving"));
byId("saving").addEventListener("close", () => showCase(""));
byId("secrets").querySelector("button").addEventListener("click", () => send("view", { seat: null }, () => byId("save-replay").focus()));
byId("save-case").addEventListener("click", () => send("save", { as: "case" }, ({ text }) => showCase(text)));

byId("save-replay").addEventListener("click", () => send("save", { as: "replay" }, ({ file, text }) => {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(element("a"), { href, download: file }).click();
}));

byId("copy").addEventListener("click", () => {
  written.select();
  navigator.clipboard.writeText(written.value);
});

onScreen((screen) => {
  byId("secrets").hidden = screen.may_save;
  byId("formats").hidden = !screen.may_save;
});
