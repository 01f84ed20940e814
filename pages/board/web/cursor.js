// @ts-check
// Makes a drag along a chart move the slider.
import { TOUCH_DRAG_THRESHOLD_PX } from "./slider.js";
import { findNearestIndex } from "./url_codec.js";

/**
 * @param {HTMLElement} stage
 * @param {import("./scene.js").Scene} scene
 * @param {() => { box: PlotArea, stops: number[] }} getLayout `stops` holds the cursor's x coordinate in each frame.
 */
export function mountCursor(stage, scene, getLayout) {
  /** @type {{ startX: number, isConfirmed: boolean } | null} An unconfirmed touch may still become a scroll. */
  let drag = null;
  /** @param {PointerEvent} event */
  function selectNearestFrame({ clientX }) {
    const { box, stops } = getLayout();
    const cursorPositions = stops.map((x) => box.x(x));
    scene.move(scene.sliderName, findNearestIndex(cursorPositions, clientX - stage.getBoundingClientRect().left));
  }
  function endDrag() {
    if (drag) scene.release();
    drag = null;
  }
  stage.classList.add("draggable");
  stage.onpointerdown = (event) => {
    drag = { startX: event.clientX, isConfirmed: event.pointerType !== "touch" };
    stage.setPointerCapture(event.pointerId);
    scene.hold();
    if (drag.isConfirmed) selectNearestFrame(event);
  };
  stage.onpointermove = (event) => {
    if (!drag) return;
    drag.isConfirmed ||= Math.abs(event.clientX - drag.startX) >= TOUCH_DRAG_THRESHOLD_PX;
    if (drag.isConfirmed) selectNearestFrame(event);
  };
  stage.onpointerup = (event) => {
    if (drag) selectNearestFrame(event);
    endDrag();
  };
  stage.onpointercancel = endDrag;
}
