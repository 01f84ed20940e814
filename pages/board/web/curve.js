// The curve view: lines, areas, points with intervals, and a cursor. The plane borrows its lines and labels.
import { drawAxes, fitAxes } from "./axes.js";
import { clamp } from "./dom.js";

const along = (box, xs, ys) => xs.flatMap((x, i) => (Number.isFinite(ys[i]) ? [box.at([x, ys[i]])] : []));

export const CURVE_LAYERS = {
  line(pen, box, { x, y, tone, dash, width, alpha }) {
    const pieces = [[]]; // a missing value lifts the pen
    x.forEach((at, i) => (Number.isFinite(y[i]) ? pieces.at(-1).push(box.at([at, y[i]])) : pieces.push([])));
    pen.stroke(pen.path(pieces), tone, { width, dash, alpha });
  },
  area(pen, box, { x, low, high, tone, alpha }) {
    pen.fill(pen.path([[...along(box, x, high), ...along(box, x, low).reverse()]], true), tone, alpha);
  },
  dots(pen, box, { x, y, low, high, tone, shape, size, alpha }) {
    x.forEach((at, i) => {
      if (low) pen.stroke(pen.path([[box.at([at, low[i]]), box.at([at, high[i]])]]), tone, { width: 2 });
      pen.marker(box.at([at, y[i]]), shape, size * pen.unit, tone, alpha);
    });
  },
  note(pen, box, { text, at, tone, align, halo, bold, max_width }) {
    const [x, y] = box.at(at);
    const size = pen.fitTextSize(text, max_width ? box.x(at[0] + max_width) - x : box.width, 1, bold);
    const width = pen.textWidth(text, size, bold);
    const left = x - width * { left: 0, center: 0.5, right: 1 }[align];
    const isInside = box.left <= x && x <= box.right; // then the text slides so that the edge does not clip it
    pen.text(text, [isInside ? clamp(left, box.left, box.right - width) : left, y], { tone, align: "left", size, halo, bold });
  },
};

export function drawCurve(pen, view, scene) {
  const box = fitAxes(pen, view);
  const cursor = view.cursor?.[scene.frame];
  const visited = [scene.frame, ...((!scene.presenting && scene.values.traced) || [])];
  const traced = scene.revealed ? null : [Math.min(...visited), Math.max(...visited)];
  pen.keep("axes", [view.x, view.y], (aside) => {
    drawAxes(aside, box, view, true);
    if (view.x.label) aside.stroke(aside.path([[[box.left, box.bottom], [box.right, box.bottom]]]), "muted");
  });
  if (view.cursor) pen.stroke(pen.path([[[box.x(cursor), box.top], [box.x(cursor), box.bottom]]]), "ink", { alpha: 0.4, width: 1.5 });
  for (const layer of view.layers) {
    const window = box.edges(6 * pen.unit);
    if (layer.traced && traced) [window[0], window[2]] = traced.map((frame) => Math.round(box.x(view.cursor[frame])));
    pen.clipped(window, () => CURVE_LAYERS[layer.kind](pen, box, layer));
  }
  if (traced && traced[0] === traced[1] && scene.tracing && view.layers.some((layer) => layer.traced)) {
    const lines = box.width < 18 * pen.em ? ["Move the slider", "to draw this curve"] : ["Move the slider to draw this curve"];
    const dots = view.layers.filter((layer) => layer.traced && layer.kind === "line").map(({ x, y }) => (box.y(y[x.indexOf(cursor)]) - box.top) / box.height);
    const clear = [0.2, 0.8].find((down) => !dots.some((dot) => Math.abs(dot - down) < 0.2)) ?? 0.5;
    lines.forEach((line, i) => pen.text(line, [box.left + box.width / 2, box.top + clear * box.height + 1.2 * i * pen.em], { tone: "muted", halo: true }));
  }
  for (const { kind, x, y, tone, follow } of view.layers) {
    const height = kind === "line" && follow ? y[x.indexOf(cursor)] : NaN;
    // Off the top of the scale, the dot becomes a triangle that points there.
    if (Number.isFinite(height)) pen.marker(box.at([cursor, Math.min(height, view.y.high)]), Number(height > view.y.high), 4.5 * pen.unit, tone);
  }
  return { box, stops: view.cursor };
}
