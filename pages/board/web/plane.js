// The plane view: regions, points, links and the query's neighbourhood.
import { drawAxes, fitAxes } from "./axes.js";
import { CURVE_LAYERS } from "./curve.js";
import { clamp } from "./dom.js";
import { drawBoxes, drawSpokesTo } from "./marks.js";
import { neighbourhood, rectangle } from "./neighbourhood.js";
import { drawPatch, drawRegions } from "./regions.js";

const LAYERS = { ...CURVE_LAYERS, patch: drawPatch, boxes: drawBoxes, spokes: drawSpokesTo };

export function drawPlane(pen, view, scene) {
  const box = fitAxes(pen, view);
  const { points } = view;
  const query = view.rule && scene.values[view.handles[0].name];
  const vote = query && neighbourhood(view.rule, points, query, view);
  const spots = points ? (vote?.xy ?? points.xy).map(box.at) : [];
  const room = Math.min(Math.sqrt(box.width * box.height) / 6.5, 46 * pen.unit);
  const radius = clamp(room / Math.sqrt(points?.counted ? 49 : Math.max(spots.length, view.editor ? 90 : 1)), 2 * pen.unit, (points?.tone && !points.names ? 4.5 : 7) * pen.unit);
  const handles = view.handles.map((handle) => box.at(vote?.query ?? scene.values[handle.name]));

  pen.clipped(box.edges(), () => {
    if (view.regions) drawRegions(pen, box, view.regions);
    for (const layer of view.layers) LAYERS[layer.kind](pen, box, layer, spots, handles[0]);
    if (vote) drawSpokes(pen, vote, vote.outline.map((loop) => loop.map(box.at)), handles[0], spots, points);
    view.handles.forEach(({ vector }, i) => vector && pen.arrow(box.at([0, 0]), handles[i], vector, { width: 2.5, head: 10, stopShort: 12 * pen.unit }));
    for (const [from, to] of points?.arrows ?? []) {
      pen.arrow(spots[from], spots[to], points.rings.includes(from) ? "warm" : "ink", { width: 1.3, alpha: 0.8, stopShort: radius + 3 });
    }
  });
  pen.keep("axes and points", [JSON.stringify([view.x, view.y]), points?.resting ?? points, view.in_ranks && vote?.xy], (aside) => {
    aside.stroke(aside.path([rectangle([box.left, box.top], [box.right, box.bottom])], true), "muted", { alpha: 0.5 });
    drawAxes(aside, box, view, false);
    if (points) aside.clipped(box.edges(radius), () => drawPoints(aside, box, points, spots, radius));
    if (points?.names) drawNames(aside, box, points.names, spots, radius, handles);
  });
  if (spots[points?.carried]) pen.marker(spots[points.carried], points.labels[points.carried], radius);
  if (points?.tone) for (const { row } of vote?.voters ?? []) pen.marker(spots[row], 0, 1.3 * radius, "accent");
  for (const { row } of vote?.passedOver ?? []) pen.stroke(pen.circle(spots[row], 1.5 * radius + 3), "ink", { width: 1.8, dash: "dotted" });
  return { box, vote, spots, handles };
}

function drawSpokes(pen, vote, outline, centre, spots, { labels, tone }) {
  const edge = pen.path(outline, true);
  pen.fill(edge, "paper", 0.4);
  pen.stroke(edge, tone ? "ink" : "accent", { width: tone ? 1.5 : 2 });
  const alpha = clamp(5 / Math.sqrt(vote.voters.length), 0.45, 1);
  const width = vote.voters.length > 20 ? 1 / pen.unit / devicePixelRatio : 2; // hairlines keep a crowd quick to draw
  for (const { row, weight } of vote.voters) pen.stroke(pen.path([[centre, spots[row]]]), tone ? "accent" : labels[row], { width: width * (0.2 + 0.8 * weight), alpha });
}

function drawPoints(pen, box, { labels, rings, names, counted, tone, carried }, spots, radius) {
  const stacks = new Map();
  const countBoxes = [];
  spots.forEach((spot, row) => row !== carried && (stacks.get(String(spot)) ?? stacks.set(String(spot), []).get(String(spot))).push(row));
  for (const rows of stacks.values()) {
    const [x, y] = spots[rows[0]];
    if (x > box.right + radius && names?.[rows[0]]) {
      pen.arrow([box.right - 5 * radius, y], [box.right, y], labels[rows[0]], { width: 2.5 }); // off the edge
      continue;
    }
    if (x < box.left - 1 || x > box.right + radius || y < box.top - 1 || y > box.bottom + 1) continue;
    // Identical points fan out like a hand of cards, with every class among them showing.
    const kinds = [...new Set(rows.map((row) => labels[row]))];
    const cards = counted ? rows.slice(0, 4).map((row) => labels[row]) : kinds.length > 1 || rows.length < 2 ? kinds : [kinds[0], kinds[0]];
    cards.forEach((label, i) => {
      const slide = ((cards.length - 1) / 2 - i) * radius * (kinds.length > 1 ? 0.9 : 0.55);
      pen.marker([x + slide, y - slide], label, radius, tone ?? label);
    });
    if (counted && rows.length > 1) {
      const text = `×${rows.length}`;
      const candidates = getLabelBoxes(pen, box, pen.textWidth(text), [x, y], radius, COUNT_CORNERS);
      const [left, middle] = reserveLabelBox(pen, candidates, countBoxes);
      pen.text(text, [left, middle], { align: "left", halo: true });
    }
  }
  for (const row of rings.filter((one) => spots[one][0] >= box.left && spots[one][0] <= box.right)) pen.stroke(pen.circle(spots[row], 1.5 * radius + 2), "warm", { width: 1.6 });
}

const CORNERS = [[1, -1], [-1, -1], [1, 1], [-1, 1]];
const COUNT_CORNERS = [[1, 1], [-1, 1], [1, -1], [-1, -1]];

// Returns [left, vertical middle, width] for a label at each of `corners` of the point [x, y], kept inside `box`.
function getLabelBoxes(pen, box, width, [x, y], radius, corners) {
  return corners.map(([across, down]) => [
    clamp(x + 1.5 * radius * across - width * (across < 0), box.left + 2, box.right - width - 2),
    clamp(y + 1.8 * radius * down, box.top + 0.5 * pen.em, box.bottom - 0.5 * pen.em),
    width,
  ]);
}

// Returns the first of `candidates` that overlaps no box in `reserved`, or else the first, and adds it to `reserved`.
function reserveLabelBox(pen, candidates, reserved) {
  const isFree = ([left, middle, width]) => reserved.every(([x, y, w]) => left > x + w || x > left + width || Math.abs(middle - y) > 0.9 * pen.em);
  reserved.push(candidates.find(isFree) ?? candidates[0]);
  return reserved.at(-1);
}

// Each name takes the first corner of its point where it cannot be mistaken for a neighbour's.
function drawNames(pen, box, names, spots, radius, handles) {
  const nameBoxes = [];
  names.forEach((name, row) => {
    if (!name) return;
    const width = pen.textWidth(name, 1, true);
    const others = [...spots, ...handles].filter((spot) => String(spot) !== String(spots[row]));
    const places = getLabelBoxes(pen, box, width, spots[row], radius, CORNERS);
    const clear = ([left, level]) => others.every(([a, b]) => Math.hypot(a - clamp(a, left, left + width), b - level) > 2.4 * radius);
    pen.text(name, reserveLabelBox(pen, [...places.filter(clear), ...places], nameBoxes), { align: "left", halo: true, bold: true });
  });
}
