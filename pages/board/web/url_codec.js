// @ts-check
// The URL format of sliders and points, for both the app and the book. Python sends each slider's formatted values and
// each handle's grid. tests/pages/board/test_url_codec.py compares these functions with pages/state/parameters.py.
const SEPARATOR = "_";
const DECIMAL_PATTERN = /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i;

/**
 * Return NaN unless `text` is a decimal number. `Number` alone also accepts "" and "0x10".
 * @param {string} text
 */
function parseDecimal(text) {
  return DECIMAL_PATTERN.test(text) ? Number(text) : NaN;
}

/**
 * Round as Python's `round` does.
 * @param {number} value
 */
function roundHalfToEven(value) {
  return Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

/**
 * Return the index of the element of `values` that is nearest to `target`, or the lower index in a tie.
 * @param {number[]} values
 * @param {number} target
 */
export function findNearestIndex(values, target) {
  const distances = values.map((value) => Math.abs(value - target));
  return distances.indexOf(Math.min(...distances));
}

/**
 * @param {SliderSpec} slider
 * @param {number | number[]} frames A frame index, or the two ends of a traced range.
 */
export function serializeFrames(slider, frames) {
  const texts = [frames].flat().map((frame) => slider.in_link[frame]);
  return texts.join(SEPARATOR);
}

/**
 * Return the index of the frame whose value is nearest to `text`, or null if `text` is malformed or out of range.
 * @param {SliderSpec} slider
 * @param {string} text
 */
export function parseFrame(slider, text) {
  if (slider.in_link.includes(text)) return slider.in_link.indexOf(text);
  const value = parseDecimal(text);
  const finiteValues = slider.in_link.map(parseDecimal).filter(Number.isFinite); // only the last can be "inf"
  const isInRange = finiteValues[0] <= value && value <= Math.max(...finiteValues);
  return isInRange ? findNearestIndex(finiteValues, value) : null;
}

/** @param {XY} point */
export function serializePoint(point) {
  return point.map((coordinate) => Number(coordinate.toPrecision(10))).join(SEPARATOR);
}

/**
 * Return the position on the handle's grid that is nearest to `text`, or null if `text` is malformed or out of range.
 * @param {Pick<Handle, "low" | "high" | "step">} handle
 * @param {string} text
 */
export function parsePoint({ low, high, step }, text) {
  const point = text.split(SEPARATOR).map(parseDecimal);
  if (point.length !== 2 || !point.every((value, axis) => low[axis] <= value && value <= high[axis])) return null;
  return point.map((value, axis) => Number((roundHalfToEven(value / step[axis]) * step[axis]).toPrecision(12)));
}
