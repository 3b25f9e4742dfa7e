import { seated, tinted } from "./colours.js";
import { element, named } from "./elements.js";

// More backs than this are a pile.
const LONGEST_FAN = 8;
// More kinds than this are drawn small: in front of the viewer, and anywhere else.
const [MOST_KINDS_NEAR, MOST_KINDS] = [12, 5];

export const drawLines = (lines) =>
  element("span", "lines", "", ...lines.map(([name, value]) => element("span", "", name, element("b", "", value))));

function drawFace({ text, shade, colour, lines }) {
  const chip = element("span", "chip", "", element("span", text.length > 18 ? "title long" : "title", text));
  if (lines.length) chip.append(drawLines(lines));
  return tinted(chip, shade, colour);
}

function drawPiece(kit, spot, [kind, copies, isFaceDown], index) {
  const face = kind === null ? null : kit.faces[spot.family][kind];
  const isFanned = !face && copies <= LONGEST_FAN && spot.owner !== undefined && !spot.rack;
  const make = () => (face ? drawFace(face) : element("span", "chip unseen", "?"));
  const chips = Array.from({ length: isFanned ? copies : 1 }, make);
  const lines = face?.lines.map((line) => line.join(" ").trim()) ?? [];
  const count = copies > 1 && `×${copies}`;
  const name = [face?.text, count, ...lines, (isFaceDown || !face) && kit.unseen, spot.name].filter(Boolean).join(", ");
  for (const chip of chips) {
    named(chip, `${spot.id}/${index}`, name);
    chip.classList.toggle("down", Boolean(face && isFaceDown));
    chip.classList.toggle("fanned", isFanned && !spot.row);
  }
  if (count && !isFanned) {
    chips[0].classList.add("pile");
    chips[0].append(element("b", "copies", face ? count : `${copies}`));
  }
  return chips;
}

function drawValue({ text, seat, die }) {
  const value = element("span", die ? "value die" : "value", text);
  if (seat !== undefined) seated(value, seat).classList.add("player");
  return value;
}

// A zone with its pieces, or a variable with its value.
export function drawSpot(kit, spot, isNear) {
  const { id, name, caption = name, text, pieces } = spot;
  const content = pieces?.flatMap((piece, index) => drawPiece(kit, spot, piece, index)) ?? [drawValue(spot)];
  const held = element("div", "held", "", ...content);
  const made = element("div", pieces ? "spot zone" : "spot variable", "", element("span", "name", caption), held);
  made.classList.toggle("empty", pieces ? !pieces.length : Boolean(spot.blank));
  made.classList.toggle("tokens", kit.tokens.includes(spot.family));
  made.classList.toggle("many", !spot.rack && pieces?.length > (isNear || spot.row ? MOST_KINDS_NEAR : MOST_KINDS));
  return named(made, id, `${name}: ${text}`);
}
