// @ts-check
// The state that a step's figure, its slider and the bridge to Python share.
// A "move" is a change of setting that the user makes on the board.
import { getCanonicalUrl } from "./pending_moves.js";

export class Scene {
  // The scripts that eslint.config.js lists as unchecked use these fields, so their names are fixed.
  /** @type {SceneValues | null} */
  values = null;
  tracing = false; // whether moves extend values.traced, the lowest and highest frames visited
  revealed = false; // whether the question has been answered
  presenting = false; // presentation mode, in which nothing is traced
  prepared = false; // true in the book, where an input can only be one of its examples
  /** @type {import("./history.js").Steps | null} The undo history, which editor.js creates. */
  steps = null;

  sliderName = ""; // the setting that selects the frame
  /** @type {SliderSpec | null} */
  sliderSpec = null;
  /** @type {Set<() => void>} Called after every change. */
  listeners = new Set();
  isGestureActive = false;
  releaseTimer = 0;
  isUnmounted = false;

  hasUnconfirmedMove = false; // Python has not yet answered the latest move
  isMoveDeferred = false; // that move is in the address bar, and has not been sent to Python
  /** @type {Set<string>} The names of the settings that it changed. */
  movedSettings = new Set();
  /** @type {Set<string>} The URLs on which it was made. A restarted server may resume from any of them. */
  moveUrls = new Set();
  /** @type {number | undefined} The sequence number of the last move sent. */
  moveSequence;
  /** @type {string | undefined} SceneState's `visit`. */
  generationId;

  // state_bridge.js, url_sync.js, live.js and the book set these hooks.
  sendMove = () => {};
  /** Write the move to the address bar instead of sending it. Returns false if that is impossible. */
  deferMove = () => false;
  /** @type {() => UrlParameters | null} The parameters of a drawing or an input, or null if there is no live socket. */
  getLiveParameters = () => null;
  /** @type {(() => void) | null} */
  onMoveConfirmed = null;

  constructor() {
    // Complete a delayed release first, so that the user's next action cannot overtake it.
    for (const type of ["pointerdown", "click", "popstate", "pagehide"])
      addEventListener(type, () => this.releaseTimer && this.release(), true);
  }

  /** @returns {number} */
  get frame() {
    return this.values?.[this.sliderName] ?? 0;
  }

  /**
   * Set a setting's value in the browser. `release` commits it.
   * @param {string} name
   * @param {SceneValues[string]} value
   */
  move(name, value) {
    if (!this.values || JSON.stringify(this.values[name]) === JSON.stringify(value)) return;
    if (name === this.sliderName && this.tracing) {
      const visitedFrames = [...(this.values.traced ?? []), this.frame, value];
      this.values.traced = [Math.min(...visitedFrames), Math.max(...visitedFrames)];
      this.movedSettings.add("traced");
    }
    this.values[name] = value;
    this.movedSettings.add(name);
    if (!this.isMoveDeferred) this.moveUrls.add(getCanonicalUrl());
    this.hasUnconfirmedMove = true;
    this.changed();
  }

  /** Notify the listeners. */
  changed() {
    for (const listener of this.listeners) listener();
  }

  /** Begin a gesture. */
  hold() {
    clearTimeout(this.releaseTimer);
    this.releaseTimer = 0;
    this.isGestureActive = true;
  }

  /** End the gesture and commit its move. With `delayMs`, a series of key presses is committed once. */
  release(delayMs = 0) {
    clearTimeout(this.releaseTimer);
    this.releaseTimer = delayMs && setTimeout(() => this.release(), delayMs);
    if (delayMs) return;
    this.isGestureActive = false;
    if (this.hasUnconfirmedMove) {
      this.isMoveDeferred = this.deferMove();
      if (!this.isMoveDeferred) this.sendMove();
    }
    this.changed();
  }
}

/** @type {Map<string, Scene>} */
const scenes = new Map();

/**
 * Return the scene with this ID, creating it if necessary. Streamlit mounts its components in any order.
 * @param {string} sceneId
 */
export function getScene(sceneId) {
  const scene = scenes.get(sceneId) ?? new Scene();
  scenes.set(sceneId, scene);
  return scene;
}
