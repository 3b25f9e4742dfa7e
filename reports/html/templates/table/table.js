import { drawBoard } from "./boards.js";
import { seated, tinted } from "./colours.js";
import { element, named, outlined, styled } from "./elements.js";
import { drawLines, drawSpot } from "./pieces.js";

// `spots` are those that lie in it, each with what has been drawn for it.
function drawRack({ columns, rows }, spots, near) {
  const rack = styled(element("div", "rack"), { columns: columns.length });
  const isNear = (row) => near !== null && rows[row][1] === near;
  const order = [...new Set(spots.map(([spot]) => spot.rack[1]))].sort((one, other) => isNear(one) - isNear(other));
  rack.classList.toggle("track", rows.some(([, seat]) => seat !== null));
  const put = (made, row, column) => {
    made.style.gridArea = `${order.indexOf(row) + 2} / ${column + 2}`;
    rack.append(made);
  };
  columns.forEach(([name, id], column) => put(named(element("span", "column-name", name), id, name), -1, column));
  for (const row of order) {
    const [name, seat] = rows[row];
    const heading = element("span", "row-name", name);
    put(seat === null ? heading : seated(heading, seat), row, -1);
    heading.classList.toggle("owned", seat !== null);
  }
  for (const [{ rack: [, row, column] }, made] of spots) {
    made.dataset.within = columns[column][1];
    if (rows[row][1] !== null) seated(made, rows[row][1]).classList.add("owned");
    put(made, row, column);
  }
  return rack;
}

// A rack that is too long for a row: a tile for each place, with those of a group together.
function drawSites({ columns, rows, sites }, spots) {
  const groups = new Map();
  sites.forEach(({ group, lines }, column) => {
    const [name, id] = columns[column];
    const held = spots.filter(([spot]) => spot.rack[2] === column);
    for (const [spot, made] of held) made.querySelector(".name").textContent = rows[spot.rack[1]][0];
    const site = element("div", "site", "", element("span", "title", name), drawLines(lines), ...held.map(([, made]) => made));
    groups.set(group, [...groups.get(group) ?? [], named(site, id, [name, ...lines.map((line) => line.join(" "))].join(", "))]);
  });
  const drawGroup = ([name, tiles], shade) =>
    tinted(element("div", "group", "", element("span", "name", name), ...tiles), shade, name.toLowerCase());
  return element("div", "sites", "", ...[...groups].map(drawGroup));
}

function drawArea(kit, owner, drawn, near) {
  const loose = drawn.filter(([spot]) => !spot.rack && (spot.owner ?? null) === owner);
  const racks = kit.racks.flatMap((rack, number) => {
    const spots = drawn.filter(([spot]) => spot.rack?.[0] === number);
    return rack.owner === owner && spots.length ? [(rack.sites ? drawSites : drawRack)(rack, spots, near)] : [];
  });
  const those = (test) => loose.filter(([spot]) => test(spot.pieces)).map(([, made]) => made);
  const grouped = (className, made) => (made.length ? [element("div", className, "", ...made)] : []);
  const zones = those((pieces) => pieces?.length);
  const counters = grouped("counters", those((pieces) => !pieces));
  const vacant = grouped("vacant", those((pieces) => pieces?.length === 0));
  if (owner === null) return element("div", "area middle", "", ...racks, ...zones, ...counters, ...vacant);
  const [name, id] = kit.seats[owner];
  const heading = element("div", "nameplate", "", named(element("h5", "", name), id, name), ...counters);
  const area = seated(element("div", "area seat", "", heading, ...zones, ...racks, ...vacant), owner);
  Object.assign(area.dataset, { seat: owner, within: id });
  return area;
}

// What differs from the `earlier` drawing, or from the one `beside` it, is outlined.
// The seat that is `near` has the bottom of the table to itself.
export function drawTable(kit, drawing, { earlier = drawing, beside = drawing, near = null } = {}) {
  const [before, other] = [earlier, beside].map(({ spots }) => new Map(spots.map((spot) => [spot.id, spot])));
  const drawn = drawing.spots.map((spot) =>
    [spot, outlined(drawSpot(kit, spot, spot.owner === near), spot, before.get(spot.id), other.get(spot.id))]);
  const floors = drawing.boards.map((board, n) =>
    drawBoard(kit, kit.floors[n], board, earlier.boards[n], beside.boards[n]));
  const middle = drawArea(kit, null, drawn, near);
  const centre = element("div", "centre", "", ...floors, ...(middle.children.length ? [middle] : []));
  const seats = kit.seats.map((_, seat) => drawArea(kit, seat, drawn, near));
  if (near === null) return element("div", "table", "", centre, element("div", "seats", "", ...seats));
  const far = element("div", "seats far", "", ...seats.slice(near + 1), ...seats.slice(0, near));
  return element("div", "table", "", far, centre, element("div", "seats near", "", seats[near]));
}
