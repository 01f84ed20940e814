// @ts-check
// A native range input that selects the figure's frame. The frames may be unevenly spaced along it.
// Streamlit's own slider cannot be used, because it reports a value only on release.
import { clamp, element, KEY_PAUSE } from "./dom.js";
import { findNearestIndex } from "./url_codec.js";

const INPUT_MAX = 10000;
const MIN_MARK_SPACING_PX = 3;
export const TOUCH_DRAG_THRESHOLD_PX = 8; // until a touch has moved this far horizontally, it may be a scroll
/** @type {Record<string, number>} */
const FRAME_OFFSET_BY_KEY = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, Home: -Infinity, End: Infinity };

/**
 * Hide each label that would touch an earlier one. The two ends take precedence.
 * @param {HTMLElement[]} marks In order along the slider.
 */
function hideOverlappingMarks(marks) {
  /** @type {DOMRect[]} */
  const visibleBoxes = [];
  for (const mark of new Set([...marks.slice(0, 1), ...marks.slice(-1), ...marks])) {
    const range = new Range();
    range.selectNodeContents(mark); // the text, without the padding
    const box = range.getBoundingClientRect();
    const isOverlapping = visibleBoxes.some(
      ({ left, right }) => box.left < right + MIN_MARK_SPACING_PX && left < box.right + MIN_MARK_SPACING_PX,
    );
    mark.style.visibility = isOverlapping ? "hidden" : "";
    if (!isOverlapping) visibleBoxes.push(box);
  }
}

/**
 * Return a function that updates the slider from the scene.
 * @param {Element} root
 * @param {SliderSpec} spec
 * @param {import("./scene.js").Scene} scene
 */
export function mountSlider(root, spec, scene) {
  const { places: positions, texts: valueLabels } = spec;
  scene.sliderSpec = spec;

  /** @param {number} frame */
  function selectFrame(frame) {
    scene.move(spec.name, clamp(frame, 0, positions.length - 1));
  }
  /** @param {number} offset */
  function shiftFrame(offset) {
    scene.hold();
    selectFrame(scene.frame + offset);
    scene.release(KEY_PAUSE);
  }
  /** @type {(mark: [frame: number, text: string]) => HTMLElement} */
  function createMark([frame, text]) {
    const mark = element("span", "", text);
    mark.style.left = `${100 * positions[frame]}%`;
    mark.classList.toggle("first", positions[frame] === 0);
    mark.classList.toggle("last", positions[frame] === 1);
    mark.onclick = () => {
      selectFrame(frame);
      scene.release();
    };
    return mark;
  }
  /** @type {(text: string, ariaLabel: string, offset: number) => HTMLElement} */
  function createStepButton(text, ariaLabel, offset) {
    // For touch, which cannot aim at one frame. The keyboard has the arrow keys, so the button is not a tab stop.
    return Object.assign(element("button", "nudge", text), {
      ariaLabel,
      tabIndex: -1,
      onclick: () => shiftFrame(offset),
    });
  }

  const input = Object.assign(document.createElement("input"), { type: "range", max: `${INPUT_MAX}`, id: "slider" });
  input.min = "0";
  const label = Object.assign(element("label", "", spec.label), { htmlFor: input.id });
  const valueLabel = element("span", "value");
  const decrementButton = createStepButton("−", "One step down", -1);
  const incrementButton = createStepButton("+", "One step up", 1);
  const header = element("div", "head", label, decrementButton, valueLabel, incrementButton);
  const marks = spec.marks.map(createMark);
  const markRow = Object.assign(element("div", "marks", ...marks), { ariaHidden: "true" });
  root.replaceChildren(element("div", "slider", header, input, markRow));
  const observer = new ResizeObserver(() => hideOverlappingMarks(marks));
  for (const node of [markRow, ...marks]) observer.observe(node);

  let isDragging = false;
  /** @type {number | null} Where a touch began, while it may still become a scroll. */
  let touchStartX = null;
  function render() {
    if (!scene.values) return;
    if (!isDragging) input.valueAsNumber = INPUT_MAX * positions[scene.frame];
    input.style.setProperty("--filled", `${(100 * input.valueAsNumber) / INPUT_MAX}%`);
    valueLabel.textContent = input.ariaValueText = valueLabels[scene.frame];
  }
  function selectFrameAtThumb() {
    const position = input.valueAsNumber / INPUT_MAX;
    let frame = findNearestIndex(positions, position);
    // A screen reader changes the input by less than the spacing of the frames.
    if (!isDragging && frame === scene.frame) frame += Math.sign(Math.round(INPUT_MAX * (position - positions[frame])));
    selectFrame(frame);
    render();
  }
  function endDrag() {
    if (!isDragging) return;
    isDragging = false;
    touchStartX = null;
    render();
    scene.release();
  }
  input.onpointerdown = ({ pointerType, clientX }) => {
    isDragging = true;
    touchStartX = pointerType === "touch" ? clientX : null;
    scene.hold();
  };
  input.onpointermove = ({ clientX }) => {
    if (touchStartX === null || Math.abs(clientX - touchStartX) < TOUCH_DRAG_THRESHOLD_PX) return;
    touchStartX = null;
    selectFrameAtThumb();
  };
  input.onpointerup = () => {
    if (touchStartX !== null) selectFrameAtThumb(); // a tap
    endDrag();
  };
  input.onpointercancel = input.onblur = endDrag; // a scroll cancels the pointer
  input.oninput = () => {
    if (touchStartX !== null) return;
    selectFrameAtThumb();
    if (!isDragging) scene.release(KEY_PAUSE);
  };
  input.onkeydown = (event) => {
    const offset = FRAME_OFFSET_BY_KEY[event.key];
    if (!offset) return;
    event.preventDefault();
    shiftFrame(event.shiftKey ? 10 * offset : offset);
  };
  return render;
}
