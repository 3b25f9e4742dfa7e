// The table itself, with whose turn it is and who has won.
import { byId, onScreen } from "./game.js";
import { element } from "./table/elements.js";
import { drawTable } from "./table/table.js";

const felt = byId("felt");
let [near, earlier] = [0, undefined];

function label(area, { players, actor, winners }) {
  const seat = Number(area.dataset.seat);
  const tags = [
    ["agent", players[seat]],
    ["to-move", seat === actor && felt.dataset.turn],
    ["winner", winners?.includes(seat) && felt.dataset.winner],
  ];
  area.classList.toggle("acting", seat === actor);
  area.querySelector("h5").after(...tags.filter(([, text]) => text).map(([kind, text]) => element("span", `tag ${kind}`, text)));
}

onScreen((screen, before) => {
  byId("play").hidden = Boolean(screen.cover);
  if (screen.cover) return felt.replaceChildren();
  const isSameView = before?.viewer === screen.viewer && JSON.stringify(before.kit) === JSON.stringify(screen.kit);
  // What the agents have done since a person's last move stays outlined.
  if (!isSameView) earlier = undefined;
  else if (before.stamp !== screen.stamp && before.next !== "think") earlier = before.table;
  // Where all know the same, the table does not turn round at each move.
  near = Math.min(screen.is_open ? screen.players.indexOf("") : screen.viewer ?? near, screen.players.length - 1);
  const scrolled = [...felt.querySelectorAll(".rack")].map((rack) => rack.scrollLeft);
  felt.replaceChildren(drawTable(screen.kit, screen.table, { earlier, near }));
  felt.querySelectorAll(".rack").forEach((rack, index) => { rack.scrollLeft = scrolled[index] ?? 0; });
  for (const area of felt.querySelectorAll(".seat")) label(area, screen);
});
