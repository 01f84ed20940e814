// @ts-check
// Draws a gallery panel: small square images, each with a label and a note under it.
const MAX_INTENSITY = 16;

/**
 * Return the unused height above the tiles, as `box.slack`, and their description for a screen reader, as `words`.
 * @param {Pen} pen
 * @param {GalleryPanel} panel
 */
export function drawGallery(pen, { tiles, places: minTileCount, numbers: showPixelValues }) {
  const slotCount = Math.max(minTileCount, tiles.length);
  const spacing = 0.5 * pen.em;
  const labelHeight = tiles.some(({ label }) => label) ? 1.5 * pen.em : 0;
  const noteHeight = tiles.some(({ note }) => note) ? 1.1 * pen.em : 0;
  const textHeight = labelHeight + noteHeight;
  /** @param {number} rowCount */
  function getTileSize(rowCount) {
    const maxWidth = (pen.width - 4 + spacing) / Math.ceil(slotCount / rowCount) - spacing;
    return Math.min(maxWidth, (pen.height - 4) / rowCount - textHeight);
  }
  const rowCount = getTileSize(2) > getTileSize(1) ? 2 : 1;
  const columnCount = Math.ceil(slotCount / rowCount);
  const size = getTileSize(rowCount);
  const left = (pen.width - columnCount * (size + spacing) + spacing) / 2;
  const top = (pen.height - rowCount * (size + textHeight)) / 2;
  for (const [index, tile] of tiles.entries()) {
    const x = left + (index % columnCount) * (size + spacing);
    const y = top + Math.floor(index / columnCount) * (size + textHeight);
    drawTile(pen, tile, [x, y], size, showPixelValues);
  }
  return { box: { slack: top - 2 }, words: tiles.map(({ label, note }) => `${label} ${note}`.trim()).join("; ") };
}

/**
 * @param {Pen} pen
 * @param {ImageTile} tile
 * @param {XY} corner
 * @param {number} size
 * @param {boolean} showPixelValues
 */
function drawTile(pen, { pixels, label, note, tone }, [left, top], size, showPixelValues) {
  const resolution = Math.sqrt(pixels.length);
  /** @type {(column: number, row: number) => XY} Rounded, so that adjacent squares have no seam. */
  const toCanvas = (column, row) => [
    Math.round(left + (column * size) / resolution),
    Math.round(top + (row * size) / resolution),
  ];
  /** @type {(column: number, row: number, side: number) => Path2D} */
  function createSquare(column, row, side) {
    const [x0, y0] = toCanvas(column, row);
    const [x1, y1] = toCanvas(column + side, row + side);
    const path = new Path2D();
    path.rect(x0, y0, x1 - x0, y1 - y0);
    return path;
  }
  const textSize = Math.min(1, (0.5 * size) / resolution / pen.em);
  for (const [index, intensity] of pixels.entries()) {
    const column = index % resolution;
    const row = Math.floor(index / resolution);
    if (intensity) pen.fill(createSquare(column, row, 1), "ink", intensity / MAX_INTENSITY);
    if (!showPixelValues) continue;
    const textColor = intensity > 0.55 * MAX_INTENSITY ? "paper" : intensity ? "ink" : "muted";
    pen.text(String(intensity), toCanvas(column + 0.5, row + 0.5), { tone: textColor, size: textSize });
  }
  pen.stroke(createSquare(0, 0, resolution), tone === "ink" ? "muted" : tone, { width: tone === "ink" ? 1 : 2.5 });
  if (label) pen.text(label, [left + size / 2, top + size + 0.85 * pen.em], { tone, bold: true, size: 1.15 });
  if (note) pen.text(note, [left + size / 2, top + size + 1.95 * pen.em], { tone: "muted", size: 0.9 });
}
