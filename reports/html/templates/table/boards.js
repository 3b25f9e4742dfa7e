import { isColour, seated, tinted } from "./colours.js";
import { element, named, outlined, styled } from "./elements.js";

function drawGlyph(pieces, glyph) {
  const index = pieces.findIndex(([text]) => text === glyph);
  if (index < 0) return element("span", /^[.?]?$/.test(glyph) ? "print faint" : "print", glyph);
  const [piece, seat] = [element("b", "piece", glyph), pieces[index][1]];
  return seat === null ? tinted(piece, index + 1) : seated(piece, seat);
}

// Plain squares fill a grid. Hexes, and whatever has links, are placed by a `plan`.
export function drawBoard(kit, { name: title, cells, shades, axes, pieces, plan, inks_links }, board, earlier, beside) {
  const [layout, width, height, links] = plan ?? ["", 0, 0, []];
  const grid = element("div", plan ? `plan ${layout}` : "board");
  const meanings = new Map([
    ...pieces.filter(([, seat]) => seat !== null).map(([glyph, seat]) => [glyph, kit.seats[seat][0]]),
    ...board.legend,
  ]);
  const put = (made, x, y) => {
    if (plan) styled(made, { x, y });
    else made.style.gridArea = `${y + 1} / ${x + 1}`;
    grid.append(made);
  };
  const marked = (className, index, id, ...words) => {
    const glyph = board.glyphs[index];
    const made = element("span", className, "", drawGlyph(pieces, glyph));
    const said = [...words, meanings.get(glyph) ?? glyph.replace(/^\.$/, "")].filter(Boolean);
    named(made, id, [...new Set(said)].join(", "));
    return outlined(made, glyph, earlier?.glyphs[index], beside?.glyphs[index]);
  };
  const [columns, rows] = [0, 1].map((axis) => Math.max(...cells.map((cell) => cell[axis])) + 1);
  for (const [x, y, name] of axes) put(element("span", "axis", name), x, y);
  const hasColouredLinks = links.some((link) => isColour(link[7]));
  links.forEach(([x, y, length, angle, name, details, shade, colour, numbers, id], index) => {
    const line = styled(element("span", "link"), { length, angle });
    line.classList.toggle("neutral", shade < 0 || (hasColouredLinks && !isColour(colour)));
    if (inks_links) line.classList.add(["", "?"].includes(board.glyphs[cells.length + index]) ? "unused" : "inked");
    const sign = marked("sign", cells.length + index, id, name, details);
    sign.firstChild.textContent ||= numbers;
    line.dataset.within = id;
    put(tinted(line, shade, colour), x, y);
    put(sign, x, y);
  });
  const hasColouredCells = shades.some(([label]) => isColour(label));
  cells.forEach(([x, y, name, shade, id], index) => {
    const [colour, colourName] = shades[shade] ?? [];
    const cell = marked("cell", index, id, name, colourName);
    cell.classList.toggle("neutral", shade === null || (hasColouredCells && !isColour(colour)));
    put(tinted(cell, shade, colour), x, y);
    if (layout === "graph") put(element("span", "town", name), x, y);
  });
  const key = [...meanings].map(([glyph, meaning]) => element("span", "", "", drawGlyph(pieces, glyph), ` ${meaning}`));
  const floor = element("div", "floor", "", element("span", "name", title), grid, element("p", "glyphs", "", ...key));
  return styled(floor, plan ? { width, height } : { width: columns, height: rows });
}
