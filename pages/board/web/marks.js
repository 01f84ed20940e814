// @ts-check
// The two layers of a plane that illustrate a search: boxes, and radial lines to the points that were measured.
import { rectangle } from "./neighbourhood.js";

/**
 * @param {Pen} pen
 * @param {PlotArea} plotArea
 * @param {Boxes} layer
 */
export function drawBoxes(pen, plotArea, { corners, which: visibleIndices, tone, alpha, width, numbered }) {
  const visibleBoxes = visibleIndices?.map((index) => corners[index]) ?? corners;
  const outlines = visibleBoxes.map(([left, bottom, right, top]) =>
    rectangle(plotArea.at([left, top]), plotArea.at([right, bottom])),
  );
  const path = pen.path(outlines, true);
  if (alpha) pen.fill(path, tone, alpha);
  if (width) pen.stroke(path, tone, { width });
  if (!numbered) return;
  for (const [index, [[left, top]]] of outlines.entries())
    pen.text(String(index + 1), [left + 0.6 * pen.em, top + 0.75 * pen.em], { tone, bold: true, halo: true });
}

/**
 * @param {Pen} pen
 * @param {PlotArea} plotArea
 * @param {RadialLines} layer
 * @param {XY[]} pointPositions The plane's points, in canvas coordinates.
 * @param {XY} handlePosition Its first handle, in canvas coordinates.
 */
export function drawSpokesTo(pen, plotArea, layer, pointPositions, handlePosition) {
  const { tone, alpha, width } = layer;
  const origin = layer.start ? plotArea.at(layer.start) : handlePosition;
  const ends = layer.rows.map((index) => pointPositions[index]);
  pen.stroke(pen.path(ends.map((end) => [origin, end])), tone, { width, alpha });
  const lastEnd = ends.at(-1);
  if (!layer.circle || !lastEnd) return;
  pen.stroke(pen.circle(origin, Math.hypot(lastEnd[0] - origin[0], lastEnd[1] - origin[1])), tone, { width: 2 });
}
