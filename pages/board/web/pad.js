// @ts-check
// A drawing pad for the pointer or the keyboard. Its value is the text of a StrokesSetting, whose format
// docs/stored-formats.md specifies.
import { clamp, element, KEY_PAUSE } from "./dom.js";
import { ARROWS } from "./handles.js";

const BASE64_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const GRID_SIZE = BASE64_DIGITS.length;
const PEN_WIDTH_CELLS = 7;
const MIN_POINTER_STEP_CELLS = 2;
const KEY_STEP_CELLS = 4;
export const EMPTY_STROKES = "1";

/** @typedef {{ left: number, top: number, size: number, slack: number }} PadArea `slack` is the unused height above. */

/** @type {(text: string) => string} */
export const removeLastStroke = (text) => text.replace(/\.[^.]*$/, "");
/** @type {(text: string, maxLength: number) => boolean} A new stroke needs a separator and two digits. */
export const isPadFull = (text, maxLength) => text.length + 3 > maxLength;

/** @type {(text: string) => XY[][]} */
function decodeStrokes(text) {
  const [, ...strokes] = text.split(".");
  const decodePoint = (/** @type {string} */ digits) => [...digits].map((digit) => BASE64_DIGITS.indexOf(digit));
  return strokes.map((stroke) => (stroke.match(/../g) ?? []).map(decodePoint));
}

/** @type {(area: PadArea, cell: XY) => XY} */
function toCanvas({ left, top, size }, [column, row]) {
  return [left + ((column + 0.5) * size) / GRID_SIZE, top + ((row + 0.5) * size) / GRID_SIZE];
}

/**
 * Return the pad's area, as `box`, and its description for a screen reader, as `words`.
 * @param {Pen} pen
 * @param {{ strokes: string }} view
 */
export function drawPad(pen, { strokes }) {
  const size = Math.min(pen.width, pen.height) - 4;
  const left = (pen.width - size) / 2;
  const top = (pen.height - size) / 2;
  const area = { left, top, size, slack: top - 2 };
  const border = new Path2D();
  border.rect(left, top, size, size);
  pen.fill(border, "accent", 0.07);
  pen.stroke(border, "accent", { width: 1.5 });
  const polylines = decodeStrokes(strokes).map((stroke) => {
    const offsetStart = stroke[0].map((value) => value + 0.01); // so that a stroke of one point is drawn as a dot
    return [offsetStart, ...stroke].map((cell) => toCanvas(area, cell));
  });
  const width = (PEN_WIDTH_CELLS * size) / GRID_SIZE / pen.unit;
  pen.clipped([left, top, left + size, top + size], () => pen.stroke(pen.path(polylines), "ink", { width }));
  return { box: area, words: `Strokes so far: ${polylines.length}` };
}

/**
 * Add the pad's input elements to `stage`, and return a function that positions them.
 * @param {HTMLElement} stage
 * @param {InputControl} control
 * @param {import("./scene.js").Scene} scene
 * @param {() => { box: PadArea }} getLayout
 */
export function mountPad(stage, control, scene, getLayout) {
  /** @type {HTMLElement} */
  const surface = element("div", "drawable");
  /** @type {HTMLElement} */
  const crosshair = element("button", "crosshair");
  stage.append(surface, crosshair);
  let penCell = [GRID_SIZE / 2, 8];
  let lastWrittenValue = ""; // any other change of the value lifts the pen
  const isPenDown = () => lastWrittenValue === scene.values?.[control.name];

  /**
   * @param {XY} position In grid cells.
   * @param {boolean} isNewStroke
   */
  function movePen(position, isNewStroke) {
    penCell = position.map((value) => clamp(Math.round(value), 0, GRID_SIZE - 1));
    if (!isNewStroke && !isPenDown()) return;
    let text = String(scene.values?.[control.name]);
    if (isNewStroke && control.examples.some(([example]) => example === text)) text = EMPTY_STROKES;
    if (isPadFull(text, control.longest)) return;
    lastWrittenValue = text + (isNewStroke ? "." : "") + BASE64_DIGITS[penCell[0]] + BASE64_DIGITS[penCell[1]];
    scene.move(control.name, lastWrittenValue);
  }

  /** @param {PointerEvent} event */
  function getGridPosition({ clientX, clientY }) {
    const { left, top, width } = surface.getBoundingClientRect();
    return [clientX - left, clientY - top].map((pixels) => clamp((pixels * GRID_SIZE) / width - 0.5, 0, GRID_SIZE - 1));
  }
  surface.onpointerdown = (event) => {
    if (event.button || !event.isPrimary) return;
    surface.setPointerCapture(event.pointerId);
    scene.hold();
    movePen(getGridPosition(event), true);
  };
  surface.onpointermove = (event) => {
    if (!event.isPrimary || !surface.hasPointerCapture(event.pointerId)) return;
    const [x, y] = getGridPosition(event);
    if (Math.hypot(x - penCell[0], y - penCell[1]) >= MIN_POINTER_STEP_CELLS) movePen([x, y], false);
  };
  surface.onlostpointercapture = (event) => {
    if (!event.isPrimary) return;
    lastWrittenValue = "";
    scene.release();
  };

  crosshair.onkeydown = (event) => {
    const arrow = /** @type {Record<string, XY>} */ (ARROWS)[event.key];
    if (!arrow && !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    scene.hold();
    if (arrow) movePen([penCell[0] + KEY_STEP_CELLS * arrow[0], penCell[1] - KEY_STEP_CELLS * arrow[1]], false);
    else if (isPenDown()) lastWrittenValue = "";
    else movePen(penCell, true);
    scene.release(KEY_PAUSE);
    scene.changed();
  };

  return () => {
    const area = getLayout().box;
    const size = `${area.size}px`;
    Object.assign(surface.style, { left: `${area.left}px`, top: `${area.top}px`, width: size, height: size });
    const [x, y] = toCanvas(area, penCell);
    crosshair.style.translate = `${x}px ${y}px`;
    crosshair.classList.toggle("carrying", isPenDown());
    crosshair.ariaLabel =
      `The pen is ${isPenDown() ? "down" : "up"}, ${penCell[0]} across and ${penCell[1]} down. ` +
      `Arrow keys move it, and Enter ${isPenDown() ? "lifts" : "lowers"} it.`;
  };
}
