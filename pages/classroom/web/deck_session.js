// @ts-check
// The deck that this tab is playing. The URL's `deck` parameter is the current scene's position, starting at 1.
import { isEqual } from "./deck.js";
import { findDeck, readLibrary } from "./deck_store.js";
import { buildHref, getCurrentPage, getCurrentRoute, resetAnswer } from "./routes.js";
import { JsonStorage } from "./storage.js";

const storage = new JsonStorage("sessionStorage", "knn-lab.playing");

/**
 * @typedef {object} DeckSession
 * @property {Deck & { id?: string }} deck
 * @property {Record<number, string>} left By position, the URL at which each visited scene was left.
 */

/** @type {(deck: Deck) => string[]} */
const listRoutes = (deck) => deck.items.map((item) => item.scene);

/** @returns {DeckSession | null} */
export function getDeckSession() {
  const session = storage.read();
  if (!session?.deck?.items) return null;
  // Prefer the library's copy, whose notes another tab may have edited, as long as it has the same scenes.
  const storedDeck = findDeck(readLibrary(), session.deck.id);
  const hasSameScenes = storedDeck && isEqual(listRoutes(storedDeck), listRoutes(session.deck));
  return hasSameScenes ? { ...session, deck: storedDeck } : session;
}

/**
 * Start playing `deck`, and return the URL of the scene at `position`.
 * @param {Deck} deck
 * @param {{ isPresenting: boolean, position: number }} options
 */
export function startDeckSession(deck, { isPresenting, position }) {
  storage.write({ deck, left: {} });
  return buildSceneUrl(position, isPresenting);
}

/**
 * Return the relative URL of the scene at `position`. A visited scene keeps the state in which it was left.
 * @param {number} position
 * @param {boolean} isPresenting
 */
export function buildSceneUrl(position, isPresenting) {
  const session = getDeckSession();
  const savedUrl = session?.left[position];
  const url = savedUrl ?? buildHref(session?.deck.items[position - 1].scene ?? "teach");
  const [page, query] = url.split(/\?(.*)/s);
  let parameters = new URLSearchParams(query);
  // An answer given outside presentation mode must not be revealed to the class.
  if (isPresenting && savedUrl && !parameters.has("present")) parameters = resetAnswer(parameters);
  parameters.delete("present");
  parameters.delete("figure");
  if (isPresenting) parameters.set("present", "1");
  parameters.set("deck", String(position));
  return `${page}?${parameters}`;
}

/**
 * Save the current URL as the state of the scene at `position`, unless the URL already shows another position.
 * @param {number} position
 */
export function saveSceneUrl(position) {
  const session = storage.read();
  if (!session || new URLSearchParams(location.search).get("deck") !== String(position)) return;
  storage.write({ ...session, left: { ...session.left, [position]: getCurrentPage() + location.search } });
}

/**
 * Start playing the library's current deck if its scene at `position` is this page, as when a slide's URL is opened
 * in a new tab. Return whether it is.
 * @param {number} position
 */
export function resumeCurrentDeck(position) {
  const library = readLibrary();
  const deck = findDeck(library, library.current);
  const expectedPath = deck?.items[position - 1]?.scene.split("?")[0];
  if (!deck || expectedPath !== getCurrentRoute().split("?")[0]) return false;
  startDeckSession(deck, { isPresenting: false, position });
  return true;
}
