// @ts-check
// Stores each scene's move until Python confirms it, so that the move survives a lost connection or a reload.

/**
 * @typedef {object} PendingMove
 * @property {SceneValues} values
 * @property {string[]} from The URLs on which the move was made. It is replayed only on one of them.
 */

const STORAGE_KEY_PREFIX = "knn-lab.unsent.";

/** @type {Map<string, PendingMove | null>} By scene ID. It is the only copy if sessionStorage is blocked. */
const pendingMoves = new Map();

/** Return the current URL with its parameters sorted. */
export function getCanonicalUrl() {
  const url = new URL(location.href);
  url.searchParams.sort();
  return url.href;
}

/**
 * @param {string} sceneId
 * @param {PendingMove | null} move Null removes the stored move.
 */
export function savePendingMove(sceneId, move) {
  pendingMoves.set(sceneId, move);
  try {
    if (move) sessionStorage.setItem(STORAGE_KEY_PREFIX + sceneId, JSON.stringify(move));
    else sessionStorage.removeItem(STORAGE_KEY_PREFIX + sceneId);
  } catch {
    // Storage is blocked, so the move lasts only until a reload.
  }
}

/**
 * @param {string} sceneId
 * @returns {PendingMove | null}
 */
export function loadPendingMove(sceneId) {
  try {
    return pendingMoves.get(sceneId) ?? JSON.parse(sessionStorage.getItem(STORAGE_KEY_PREFIX + sceneId) ?? "null");
  } catch {
    return null;
  }
}
