// Fixing the rolls and draws of one entry of the story.
import { labelled, menu, onSubmit, openDialog } from "./forms.js";
import { byId, send } from "./game.js";

let asked = null;

export function showLuck(entry) {
  send("luck", entry, ({ events }) => {
    asked = { entry, events };
    byId("events").replaceChildren(...events.map(({ name, options, value }) => labelled(name, menu(options, value))));
    openDialog("luck");
  });
}

onSubmit("luck", () => {
  const chosen = [...byId("events").querySelectorAll("select")].map((each) => Number(each.value));
  const events = [...chosen.keys()].filter((index) => chosen[index] !== asked.events[index].value);
  const close = () => byId("luck").close();
  if (events.length) send("fix", { ...asked.entry, events, values: events.map((index) => chosen[index]) }, close);
  else close();
});

// The next person to sit here is not to find these.
byId("luck").addEventListener("close", () => byId("events").replaceChildren());
