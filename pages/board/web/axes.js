// Fit two axes into a canvas, and draw them.

const DIGITS = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 10 });
const formatTick = (axis, value) => DIGITS.format(axis.percent ? 100 * value : value).replace("-", "−") + (axis.percent ? "%" : "");

// As [[value, text], …]. An axis may be labelled in other units than it is drawn in: value × factor + offset.
function ticks(axis, most) {
  if (axis.ticks) return axis.ticks.map((tick) => (Array.isArray(tick) ? tick : [tick, formatTick(axis, tick)]));
  const [low, high] = [axis.low, axis.high].map((value) => value * axis.factor + axis.offset);
  const rough = (high - low) / Math.max(2, most);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * [1, 2, 5, 10].find((multiple) => multiple * decade >= rough * 0.999);
  const found = [];
  for (let i = Math.ceil(low / step - 1e-9); i * step <= high + 1e-9 * step && found.length < 50; i++) {
    found.push([(i * step - axis.offset) / axis.factor, formatTick(axis, i * step + 0)]);
  }
  return found;
}

function scale(axis, start, length) {
  const [bend, unbend] = axis.log ? [Math.log, Math.exp] : [Number, Number];
  const [low, span] = [bend(axis.low), bend(axis.high) - bend(axis.low)];
  const toPixel = (value) => start + (length * (bend(value) - low)) / span;
  return Object.assign(toPixel, { invert: (pixel) => unbend(low + (span * (pixel - start)) / length) });
}

export function fitAxes(pen, { x, y, equal }) {
  // The margins are fixed, so that the picture does not jump when a tick label grows.
  const margin = { left: (y.label ? y.margin : 0.3) * pen.em, right: 0.9 * pen.em, top: 0.5 * pen.em, bottom: (x.label ? 2.7 : 0.3) * pen.em };
  let [width, height] = [pen.width - margin.left - margin.right, pen.height - margin.top - margin.bottom];
  let [left, top] = [margin.left, margin.top];
  let slack = 0;
  if (equal) {
    const aspect = ((x.high - x.low) * x.factor) / ((y.high - y.low) * y.factor);
    // On a phone a very wide plane would be too low to use, so there it gives up its equal aspect.
    const cramped = width < 340 && aspect > 2 && height > 150;
    const [fitted, high] = cramped ? [width, Math.min(height, 0.65 * width)] : [Math.min(width, height * aspect), Math.min(width / aspect, height)];
    left += (width - fitted) / 2;
    slack = (height - high) / 2;
    top += slack;
    [width, height] = [fitted, high];
  }
  [left, top, width, height] = [left, top, width, height].map(Math.round); // whole pixels clip quickly
  const box = { left, top, width, height, right: left + width, bottom: top + height };
  const [toX, toY] = [scale(x, left, width), scale(y, box.bottom, -height)];
  const edges = (pad = 0) => [left - pad, top - pad, box.right + pad, box.bottom + pad].map(Math.round);
  const labelled = (point) => [x, y].map((axis, j) => Number((point[j] * axis.factor + axis.offset).toPrecision(10)));
  return { ...box, slack, labelled, canvas: [pen.width, pen.height], x: toX, y: toY, at: ([a, b]) => [toX(a), toY(b)], edges };
}

export function drawAxes(pen, box, { x, y }, gridLines) {
  const faint = { tone: "muted", size: 0.9 };
  let taken = -Infinity;
  for (const [value, text] of x.label ? ticks(x, box.width / (4 * pen.em)) : []) {
    const [at, half] = [box.x(value), pen.textWidth(text, 0.9) / 2];
    const centre = Math.min(at, pen.width - half - 1);
    if (centre - half < taken + 3) continue;
    taken = centre + half;
    pen.stroke(pen.path([[[at, box.bottom], [at, box.bottom + 3]]]), "muted");
    pen.text(text, [centre, box.bottom + 0.85 * pen.em], faint);
  }
  const yTicks = y.label ? ticks(y, box.height / (2.8 * pen.em)) : [];
  const tickSize = Math.min(...yTicks.map(([, text]) => pen.fitTextSize(text, (y.margin - 1.5) * pen.em, 0.9))); // clear of the title
  for (const [value, text] of yTicks) {
    const at = box.y(value);
    pen.stroke(pen.path([[[box.left - 3, at], [gridLines ? box.right : box.left, at]]]), "muted", { alpha: gridLines ? 0.2 : 1 });
    pen.text(text, [box.left - 0.4 * pen.em, at], { ...faint, size: tickSize, align: "right" });
  }
  // A long name slides along its axis, and then shrinks, sooner than be cut off.
  const fit = (label, middle, room) => {
    const size = pen.fitTextSize(label, room - 4);
    const half = pen.textWidth(label, size) / 2 + 2;
    return [Math.min(Math.max(middle, half), room - half), size];
  };
  const [[across, xSize], [down, ySize]] = [fit(x.label, box.left + box.width / 2, pen.width), fit(y.label, box.top + box.height / 2, pen.height)];
  pen.text(x.label, [across, box.bottom + 2.05 * pen.em], { size: xSize });
  pen.text(y.label, [box.left - (y.margin - 0.7) * pen.em, down], { upright: true, size: ySize });
}
