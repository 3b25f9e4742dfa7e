import { styled } from "./elements.js";

const HUES = new Map(Object.entries({
  red: 2, brown: 24, orange: 28, yellow: 50, green: 125, cyan: 185, blue: 215, purple: 275, violet: 275, pink: 330,
}));
const GREYS = new Set(["white", "black", "grey", "gray"]);
const SEAT_HUES = [8, 212, 44, 285, 165, 330, 90, 245];

export const isColour = (name) => HUES.has(name) || GREYS.has(name);

// The golden angle keeps neighbouring shades far apart in colour.
export function tinted(made, shade, colour) {
  if (GREYS.has(colour)) made.classList.add(colour === "black" ? "black" : "grey");
  made.classList.toggle("brown", colour === "brown");
  return styled(made, { hue: HUES.get(colour) ?? (35 + shade * 137.5) % 360 });
}

export const seated = (made, seat) => styled(made, { hue: SEAT_HUES[seat % SEAT_HUES.length] });
