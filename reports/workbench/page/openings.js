// Opening a counterexample, a case, an example of the FAQ or a file.
import { openDialog } from "./forms.js";
import { byId, send } from "./game.js";
import { element } from "./table/elements.js";

const [dialog, search, upload, finder] = ["openings", "search", "upload", "find-examples"].map(byId);

const open = (command, message) => send(command, { ...message, everything: byId("everything").checked }, () => dialog.close());

function drawOffer([text, key]) {
  const made = element("button", "", text);
  made.addEventListener("click", () => open("open", { key }));
  return made;
}

function filter() {
  const wanted = search.value.toLowerCase().split(/\s+/);
  for (const each of byId("offers").querySelectorAll("button")) {
    each.hidden = !wanted.every((word) => each.textContent.toLowerCase().includes(word));
  }
}

function list({ openings = [] }) {
  const group = ([title, offers]) => element("section", "", "", element("h3", "", title), ...offers.map(drawOffer));
  byId("offers").replaceChildren(...openings.map(group));
  search.hidden = !openings.length;
  filter();
}

byId("show-openings").addEventListener("click", () => send("openings", {}, (answer) => {
  list(answer);
  openDialog("openings");
}));

finder.addEventListener("click", async () => {
  [finder.disabled, finder.nextElementSibling.hidden] = [true, false];
  await send("faq", {}, list);
  [finder.disabled, finder.nextElementSibling.hidden] = [false, true];
});

upload.addEventListener("change", async () => {
  const [file] = upload.files;
  if (file) await open("upload", { name: file.name, text: await file.text() });
  upload.value = "";
});

search.addEventListener("input", filter);
