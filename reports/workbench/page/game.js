// The screen that is shown, and the one way in which commands change it.
import { post, whileBusy } from "./server.js";

const STEPS_RECALLED = 40;
const listeners = [];
let [recalled, sent, shown] = [STEPS_RECALLED, 0, 0];

export const byId = (id) => document.getElementById(id);
export const game = { screen: null };

// The listener is given the new screen, and the one before it.
export const onScreen = (listener) => listeners.push(listener);

export function recallMore() {
  recalled *= 4;
  return send("look");
}

function show(screen) {
  const before = game.screen;
  game.screen = screen;
  for (const listener of listeners) listener(screen, before);
}

// A refusal or an error is told where the person is looking. `then` is given any other answer.
export function send(command, message = {}, then = () => {}) {
  return whileBusy(async () => {
    const number = ++sent;
    const answer = await post(command, { stamp: game.screen?.stamp ?? "", recalled, ...message });
    const trouble = answer.declined ?? answer.error;
    // An agent that has been thinking may be overtaken by a later command.
    if (answer.screen && number > shown) {
      shown = number;
      show(answer.screen);
    } else if (answer.screen) {
      await send("look");
    }
    if (answer.error && command === "think") await send("look");
    const told = document.querySelector("dialog[open] .trouble") ?? byId("refusal");
    if (trouble || !["think", "look"].includes(command)) told.textContent = trouble ?? "";
    told.classList.toggle("code", Boolean(answer.error));
    if (!trouble && Object.keys(answer).length) then(answer);
  });
}
