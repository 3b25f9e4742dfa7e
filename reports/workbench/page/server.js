// Talking to the server. The page is `aria-busy` while it waits for an answer.
const lost = document.getElementById("lost");
let waiting = 0;

function count(change) {
  waiting += change;
  document.body.setAttribute("aria-busy", waiting > 0);
}

// It never fails: what goes wrong is in the answer's `error`.
export async function post(command, message = {}) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`api/${command}`, { method: "POST", headers, body: JSON.stringify(message) });
    lost.hidden = true;
    return response.ok ? await response.json() : { error: await response.text() };
  } catch {
    lost.hidden = false;
    return {};
  }
}

export async function whileBusy(work) {
  count(1);
  try {
    return await work();
  } finally {
    count(-1);
  }
}
