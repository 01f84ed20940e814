// Strokes, markers and text on a canvas, in the theme's colours.
import { element } from "./dom.js";

const ring = (corners, turn, radius) =>
  Array.from({ length: corners }, (_, i) => [Math.sin, Math.cos].map((f) => radius * f(2 * Math.PI * (i / corners + turn))));
const ARM = 0.42;
const PLUS = [[ARM, 1.2], [ARM, ARM], [1.2, ARM], [1.2, -ARM], [ARM, -ARM], [ARM, -1.2]];
const SHAPES = [null, ring(3, 0.5, 1.38), ring(4, 0.125, 1.25), ring(4, 0, 1.3), ring(3, 0, 1.38), [...PLUS, ...PLUS.map(([x, y]) => [-x, -y])]];
const DASHES = { solid: [], dashed: [7, 5], dotted: [1, 5] };
const MIN_TEXT_SIZE = 0.4; // ems

const sharpness = (theme) => Math.max(devicePixelRatio, theme.printed ? 2.5 : 0);

export function readTheme(root, palette) {
  const style = getComputedStyle(root);
  const probe = document.createElement("canvas").getContext("2d");
  const colour = (name) => ((probe.fillStyle = style.getPropertyValue(name)), probe.fillStyle);
  const paper = colour("--st-background-color");
  const dark = parseInt(paper.slice(3, 5), 16) < 128;
  return { ...palette[dark ? "dark" : "light"], dark, paper, printed: Boolean(style.getPropertyValue("--printed")), ink: colour("--st-text-color"), font: style.fontFamily, em: parseFloat(style.fontSize) };
}

export class Pen {
  constructor(canvas, width, height, theme) {
    const [across, down] = [width, height].map((size) => Math.round(size * sharpness(theme)));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    this.ctx = canvas.getContext("2d");
    // Safari had no ctx.reset() before 17.2.
    this.ctx.setTransform(across / width, 0, 0, down / height, 0, 0);
    this.ctx.clearRect(0, 0, width, height);
    this.ctx.globalAlpha = 1;
    this.ctx.lineJoin = this.ctx.lineCap = "round";
    Object.assign(this, { width, height, theme, em: theme.em, unit: theme.em / 14 });
  }

  // A tone is a class's number or the name of a theme colour.
  colour(tone) {
    return typeof tone === "number" ? this.theme.classes[tone] : this.theme[tone];
  }

  path(lines, closed = false) {
    const path = new Path2D();
    for (const line of lines) {
      line.forEach(([x, y], i) => (i ? path.lineTo(x, y) : path.moveTo(x, y)));
      if (closed) path.closePath();
    }
    return path;
  }

  circle([x, y], radius) {
    const path = new Path2D();
    path.arc(x, y, radius, 0, 2 * Math.PI);
    return path;
  }

  stroke(path, tone, { width = 1, alpha = 1, dash = "solid" } = {}) {
    Object.assign(this.ctx, { strokeStyle: this.colour(tone), lineWidth: width * this.unit, globalAlpha: alpha });
    this.ctx.setLineDash(DASHES[dash].map((length) => length * this.unit));
    this.ctx.stroke(path);
  }

  fill(path, tone, alpha = 1) {
    Object.assign(this.ctx, { fillStyle: this.colour(tone), globalAlpha: alpha });
    this.ctx.fill(path);
  }

  clipped([left, top, right, bottom], draw) {
    this.ctx.save();
    this.ctx.beginPath();
    this.ctx.rect(left, top, right - left, bottom - top);
    this.ctx.clip();
    draw();
    this.ctx.restore();
  }

  // For the parts of a view that most frames leave alone: drawn aside once for each `key`, then only copied.
  keep(name, key, draw) {
    const kept = ((this.ctx.canvas.kept ??= {})[name] ??= { canvas: element("canvas"), key: [] });
    const now = [...key, this.width, this.height, this.theme, sharpness(this.theme)];
    if (now.some((part, i) => part !== kept.key[i])) draw(new Pen(kept.canvas, this.width, this.height, this.theme));
    kept.key = now;
    this.ctx.globalAlpha = 1;
    this.ctx.drawImage(kept.canvas, 0, 0, this.width, this.height);
  }

  hatch(path) {
    const side = Math.round(6 * this.unit * sharpness(this.theme));
    if (this.theme.hatch?.width !== side) {
      const tile = new Pen((this.theme.hatch = element("canvas")), side / sharpness(this.theme), side / sharpness(this.theme), this.theme);
      tile.stroke(tile.path([-1, 0, 1].map((i) => [[(i - 1) * tile.width, 2 * tile.width], [(i + 2) * tile.width, -tile.width]])), "ink", { alpha: 0.45 });
    }
    const pattern = this.ctx.createPattern(this.theme.hatch, "repeat");
    pattern.setTransform(new DOMMatrix().scale(1 / sharpness(this.theme)));
    Object.assign(this.ctx, { fillStyle: pattern, globalAlpha: 1 });
    this.ctx.fill(path);
  }

  marker([x, y], shape, radius, tone = shape, alpha = 1) {
    const corners = SHAPES[shape % SHAPES.length];
    const path = corners ? this.path([corners.map(([dx, dy]) => [x + dx * radius, y + dy * radius])], true) : this.circle([x, y], radius);
    if (radius > 2.5 * this.unit) this.stroke(path, "paper", { width: 1.6, alpha });
    this.fill(path, tone, alpha);
    if (shape >= SHAPES.length) this.fill(this.circle([x, y], 0.4 * radius), "paper"); // the second round of shapes is hollow
  }

  arrow([x0, y0], [x1, y1], tone, { stopShort = 0, head = 6, ...style } = {}) {
    const angle = Math.atan2(y1 - y0, x1 - x0);
    const back = (length, turn = 0, [x, y] = [x1, y1]) => [x - length * Math.cos(angle + turn), y - length * Math.sin(angle + turn)];
    if (Math.hypot(x1 - x0, y1 - y0) <= stopShort) return;
    const tip = back(stopShort);
    this.stroke(this.path([[[x0, y0], tip], [back(head * this.unit, 0.45, tip), tip, back(head * this.unit, -0.45, tip)]]), tone, style);
  }

  text(text, [x, y], { tone = "ink", align = "center", size = 1, bold = false, halo = false, upright = false } = {}) {
    const { ctx } = this;
    ctx.save();
    ctx.translate(x, y);
    if (upright) ctx.rotate(-Math.PI / 2);
    Object.assign(ctx, { font: `${bold ? 600 : 400} ${size * this.em}px ${this.theme.font}`, textAlign: align, textBaseline: "middle" });
    Object.assign(ctx, { globalAlpha: 1, fillStyle: this.colour(tone), strokeStyle: this.theme.paper, lineWidth: 3.5 * this.unit });
    ctx.setLineDash([]);
    if (halo) ctx.strokeText(text, 0, 0);
    ctx.fillText(text, 0, 0);
    ctx.restore();
  }

  // Returns the largest size, up to `maxSize`, at which `text` fits in `maxWidth`. Hinting makes width non-linear in size.
  fitTextSize(text, maxWidth, maxSize = 1, bold = false) {
    let size = maxSize;
    while (size > MIN_TEXT_SIZE && this.textWidth(text, size, bold) > maxWidth) size -= 0.02;
    return size;
  }

  textWidth(text, size = 1, bold = false) {
    this.ctx.font = `${bold ? 600 : 400} ${size * this.em}px ${this.theme.font}`;
    return this.ctx.measureText(text).width;
  }
}

// A small picture of a mark, for legends and tallies.
export function swatch(theme, { kind = "marker", tone = "ink", shape = tone, dash = "solid" }) {
  const canvas = Object.assign(element("canvas", "swatch"), { ariaHidden: "true" });
  const [w, h] = [(kind === "line" || kind === "arrow" ? 1.7 : 1.1) * theme.em, 1.1 * theme.em];
  Object.assign(canvas.style, { width: `${w}px`, height: `${h}px` });
  const pen = new Pen(canvas, w, h, theme);
  const [middle, box] = [[w / 2, h / 2], pen.path([[[0, 0], [w, 0], [w, h], [0, h]]], true)];
  ({
    marker: () => pen.marker(middle, shape, 0.33 * h, tone),
    stack: () => [1, -1].forEach((side) => pen.marker([w / 2 + 0.13 * side * h, h / 2 - 0.13 * side * h], 0, 0.28 * h, "muted")),
    ring: () => pen.stroke(pen.circle(middle, 0.4 * h), tone, { width: 1.8, dash }),
    line: () => pen.stroke(pen.path([[[1, h / 2], [w - 1, h / 2]]]), tone, { width: 2.2, dash }),
    arrow: () => pen.arrow([1, h / 2], [w - 2, h / 2], tone, { width: 1.4 }),
    area: () => pen.fill(box, tone, 0.3),
    reach: () => pen.stroke(pen.path([2, w - 2].map((x) => [[x, 0], [x, h]])), tone, { width: 1.5 }),
    hatch: () => pen.hatch(box),
  })[kind]();
  return canvas;
}
