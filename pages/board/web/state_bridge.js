// @ts-check
// An invisible component that synchronises a scene's values with Python. It is separate from the figure's component so
// that a move does not resend the frames.
import { getCanonicalUrl, loadPendingMove, savePendingMove } from "./pending_moves.js";
import { getScene } from "./scene.js";
import { announceDeferredMove, deferMove, sendDeferredMoveOnInteraction } from "./url_sync.js";

/**
 * Replace the scene's values with Python's.
 * @param {import("./scene.js").Scene} scene
 * @param {SceneState} state
 */
function acceptState(scene, state) {
  scene.values = { ...state.values };
  scene.hasUnconfirmedMove = false;
  scene.isMoveDeferred = false;
  scene.movedSettings.clear();
  scene.moveUrls.clear();
  savePendingMove(state.scene, null);
  announceDeferredMove(null);
  document.body.toggleAttribute("data-moved", false);
  scene.onMoveConfirmed?.();
  scene.onMoveConfirmed = null;
}

/** @param {Mounting<SceneState>} mounting */
export default function ({ data: state, setStateValue }) {
  const scene = getScene(state.scene);
  if (!scene.generationId) sendDeferredMoveOnInteraction(scene);
  scene.deferMove = () => deferMove(scene, state);
  scene.sendMove = () => {
    scene.moveSequence = Math.max(Date.now(), (scene.moveSequence ?? 0) + 1);
    scene.isMoveDeferred = false;
    announceDeferredMove(null);
    scene.moveUrls.add(getCanonicalUrl());
    savePendingMove(state.scene, { values: scene.values ?? {}, from: [...scene.moveUrls] });
    // Unlike a trigger, a state value is repeated with every later request, so an interrupted rerun cannot lose it.
    setStateValue("move", {
      values: scene.values,
      moved: [...scene.movedSettings],
      stamp: scene.moveSequence,
      visit: scene.generationId,
    });
  };

  // A response to an earlier move must not undo a later one. A new generation, such as a reset, overrides every move.
  const isNewGeneration = state.visit !== scene.generationId;
  const isStale =
    scene.hasUnconfirmedMove && (scene.isGestureActive || scene.isMoveDeferred || state.stamp !== scene.moveSequence);
  const pendingMove = isNewGeneration && state.by_link ? loadPendingMove(state.scene) : null;
  if (isNewGeneration || !isStale) acceptState(scene, state);
  scene.generationId = state.visit;
  scene.sliderName = state.slider ?? "";
  scene.revealed = state.revealed;
  scene.presenting = state.presenting;

  if (pendingMove?.from?.includes(getCanonicalUrl())) {
    scene.values = pendingMove.values;
    scene.hasUnconfirmedMove = true;
    scene.sendMove();
  } else if (scene.hasUnconfirmedMove && !scene.isGestureActive && scene.isUnmounted) {
    scene.sendMove(); // the user left the step before Python received the move
  }
  scene.isUnmounted = false;
  scene.changed();
  return () => (scene.isUnmounted = true);
}
