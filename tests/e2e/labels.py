"""Find canvas labels that overlap or are clipped, by recording every `fillText` call."""

# An init script. A canvas that is copied with drawImage passes its labels to the destination.
RECORD_LABELS = """
const context = CanvasRenderingContext2D.prototype;
function intercept(name, listener) {
  const original = context[name];
  context[name] = function (...args) {
    listener.apply(this, args);
    return original.apply(this, args);
  };
}
intercept("clearRect", function () { this.canvas.labels = []; this.clips = [null]; });
intercept("save", function () { this.clips?.push(this.clips.at(-1)); });
intercept("restore", function () { this.clips?.pop(); });
intercept("rect", function (x, y, width, height) { this.lastRect = [x, y, x + width, y + height]; });
intercept("clip", function (path) { if (!path) this.clips[this.clips.length - 1] = this.lastRect; });
intercept("drawImage", function (source) { this.canvas.labels?.push(...(source.labels ?? [])); });
intercept("fillText", function (text, x, y) {
  if (!text.trim() || !this.canvas.labels) return;
  const metrics = this.measureText(text);
  const transform = new DOMMatrix().scale(1 / devicePixelRatio).multiply(this.getTransform());
  const corners = [
    transform.transformPoint({ x: x - metrics.actualBoundingBoxLeft, y: y - metrics.actualBoundingBoxAscent }),
    transform.transformPoint({ x: x + metrics.actualBoundingBoxRight, y: y + metrics.actualBoundingBoxDescent }),
  ];
  const [xs, ys] = ["x", "y"].map((axis) => corners.map((corner) => corner[axis]).sort((a, b) => a - b));
  const fontSize = parseFloat(this.font.match(/[\\d.]+px/));
  this.canvas.labels.push({ text, box: [xs[0], ys[0], xs[1], ys[1]], clip: this.clips.at(-1), fontSize });
});
"""

# Takes a figure's element, and returns the errors in its canvas labels and its slider's tick labels.
FIND_LABEL_ERRORS = """async (figure) => {
  for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame); // a resize is painted a frame later
  const TOLERANCE = 1; // pixels
  const MIN_FONT_SIZE = 9;
  const roots = [...figure.querySelectorAll("*")].flatMap((node) => node.shadowRoot ?? []);
  const findAll = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  const getTextBox = (node) => {
    const range = document.createRange();
    range.selectNodeContents(node);
    const { left, top, right, bottom } = range.getBoundingClientRect();
    return [left, top, right, bottom];
  };
  const groups = findAll(".stage > canvas")
    .map((canvas) => [canvas.labels ?? [], [0, 0, canvas.clientWidth, canvas.clientHeight]]);
  const marks = findAll(".marks span").filter((node) => getComputedStyle(node).visibility === "visible");
  groups.push([marks.map((node) => ({ text: node.textContent, box: getTextBox(node) })), [0, -1e6, innerWidth, 1e6]]);
  const isInside = (box, outer) =>
    [0, 1].every((i) => box[i] > outer[i] - TOLERANCE && box[i + 2] < outer[i + 2] + TOLERANCE);
  const overlaps = (a, b) => [0, 1].every((i) => Math.min(a[i + 2], b[i + 2]) - Math.max(a[i], b[i]) > TOLERANCE);
  const errors = [];
  for (const [labels, bounds] of groups) {
    labels.forEach(({ text, box, clip, fontSize }, index) => {
      const isVisible = overlaps(box, clip ?? bounds);
      if (isVisible && !(isInside(box, bounds) && isInside(box, clip ?? bounds))) errors.push(`clipped: ${text}`);
      if (fontSize < MIN_FONT_SIZE) errors.push(`too small: ${text}`);
      for (const other of labels.slice(0, index)) {
        if (isVisible && overlaps(box, other.box)) errors.push(`overlap: ${other.text} / ${text}`);
      }
    });
  }
  return [...new Set(errors)];
}"""
