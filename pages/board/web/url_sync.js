// @ts-check
// A move that affects only the board is deferred: it is written to the address bar, and sent to Python with the user's
// next request. A drag therefore causes no rerun, and whatever depends on it must already be in the figure's frames.
import { findDownloadButton, isConnected, observeConnection } from "../../streamlit_adapter/web/streamlit_dom.js";
import { getCanonicalUrl, savePendingMove } from "./pending_moves.js";
import { serializeFrames, serializePoint } from "./url_codec.js";

/** @typedef {import("./scene.js").Scene} Scene */

const DEFERRED_MOVE_EVENT = "knn-lab.link"; // the scripts for the browser's history and for progress listen for it
const CONTROL_SELECTOR = "a, button, input, summary, [role=option], [role=combobox], [role=menuitem], [role=radio]";
const PAGE_KEYS = ["PageUp", "PageDown"];
const REVEAL_KEYS = ["b", "B", "."];

/**
 * By `Setting.url_codec`. Each returns the parameters for a moved setting, or null if only Python can compute them.
 * @type {Record<string, (name: string, scene: Scene) => UrlParameters | null>}
 */
const SERIALIZERS = {
  stops: (name, { sliderSpec, values }) => sliderSpec && { [name]: serializeFrames(sliderSpec, values?.[name]) },
  point: (name, { values }) => ({ [name]: serializePoint(values?.[name]) }),
  drawing: (_name, scene) => scene.getLiveParameters(),
  entry: (_name, scene) => scene.getLiveParameters(),
  nowhere: () => ({}),
};

/** @param {UrlParameters | null} parameters Null means that no move is deferred any longer. */
export function announceDeferredMove(parameters) {
  dispatchEvent(new CustomEvent(DEFERRED_MOVE_EVENT, { detail: parameters }));
}

/**
 * Write the scene's move to the address bar. Return false if it must be sent to Python instead.
 * @param {Scene} scene
 * @param {SceneState} state
 */
export function deferMove(scene, state) {
  const updates = [...scene.movedSettings].map((name) => SERIALIZERS[state.in_browser[name]]?.(name, scene));
  if (!isConnected() || !updates.every(Boolean)) return false;
  /** @type {UrlParameters} */
  const parameters = Object.assign({}, ...updates);
  for (const [name, manualName] of Object.entries(state.manual_parameters))
    if (name in parameters) parameters[manualName] = parameters[name];
  announceDeferredMove(parameters);
  document.body.toggleAttribute("data-moved", true); // displays the "Show me" buttons again
  // A drawing's parameters arrive with its figure. Until then, only the pending move protects it from a reload.
  const isAwaitingFigure = scene.movedSettings.has("points") && !("points" in parameters);
  savePendingMove(state.scene, isAwaitingFigure ? { values: scene.values ?? {}, from: [getCanonicalUrl()] } : null);
  return true;
}

/**
 * Return whether `event` is a key that a presentation remote sends, which the page handles even inside the board.
 * @param {Event} event
 */
function isRemoteControlKey(event) {
  if (!(event instanceof KeyboardEvent)) return false;
  const isInTextBox = event.composedPath()[0] instanceof HTMLTextAreaElement;
  return PAGE_KEYS.includes(event.key) || (!isInTextBox && REVEAL_KEYS.includes(event.key));
}

/**
 * Send a deferred move just before any interaction that may rerun the page.
 * @param {Scene} scene
 */
export function sendDeferredMoveOnInteraction(scene) {
  function sendDeferredMove() {
    if (scene.isMoveDeferred && !scene.isUnmounted) scene.sendMove();
  }
  /** @param {Event} event */
  function handleInteraction(event) {
    const { target } = event; // for an event inside the board, this is its shadow host
    if (!(target instanceof Element) || (target.shadowRoot && !isRemoteControlKey(event))) return;
    const isTyping = event instanceof KeyboardEvent && !["Tab", "Shift"].includes(event.key);
    if (isTyping || event.type === "drop" || target.closest(CONTROL_SELECTOR)) sendDeferredMove();
    const downloadButton = event.type === "click" && findDownloadButton(target);
    if (downloadButton instanceof HTMLElement && scene.hasUnconfirmedMove && !scene.isUnmounted) {
      event.stopPropagation(); // the file would lack the move, so click again once Python has it
      scene.onMoveConfirmed = () => setTimeout(() => downloadButton.click());
    }
  }
  for (const type of ["pointerup", "click", "keydown", "change", "drop"])
    addEventListener(type, handleInteraction, true);
  addEventListener("popstate", sendDeferredMove, true); // Back leaves the URL that holds the move
  // A restarted server resumes from the last URL that it wrote. Sending stores a pending move, which is then replayed.
  observeConnection(() => isConnected() || sendDeferredMove());
}
