// @ts-check
// Makes a double click or a double tap count as one click. The first click may replace its button or move the
// layout, so the second is cancelled wherever on the page it lands.

const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PIXELS = 30;

/**
 * Guard the buttons in `root`. One with `data-repeatable` accepts the third and later clicks of a sequence.
 * @param {HTMLElement} root
 */
export function guardAgainstDoubleClicks(root) {
  /** @type {{ button: HTMLElement, event: MouseEvent } | null} The last accepted click on a guarded button. */
  let previousClick = null;
  let hasCanceledClick = false; // in the current sequence of clicks
  let isTouch = false;

  /** @param {MouseEvent} event */
  const getButton = ({ target }) => (target instanceof Element ? target.closest("button") : null);

  /** @param {MouseEvent} event */
  function isRepeat(event) {
    if (!previousClick) return false;
    if (!isTouch) return event.detail > 1;
    // Not every browser counts taps in `detail`.
    const distance = Math.hypot(
      event.clientX - previousClick.event.clientX,
      event.clientY - previousClick.event.clientY,
    );
    return event.timeStamp - previousClick.event.timeStamp < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PIXELS;
  }

  /** @param {MouseEvent} event */
  function filterEvent(event) {
    if (event.detail === 0) return; // from the keyboard or a script
    const button = getButton(event);
    const isInSequence = isRepeat(event);
    const mayRepeat = hasCanceledClick && button === previousClick?.button && button?.hasAttribute("data-repeatable");
    if (isInSequence && !mayRepeat) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.type === "click") {
      previousClick = button && root.contains(button) ? { button, event } : null;
    }
    if (event.type === "click") hasCanceledClick = isInSequence;
  }

  addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType !== "mouse"), { capture: true });
  addEventListener("mousedown", filterEvent, { capture: true }); // it would open a menu, move the focus or select text
  addEventListener("click", filterEvent, { capture: true });
}
