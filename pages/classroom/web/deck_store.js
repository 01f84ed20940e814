// @ts-check
// The user's decks, in localStorage. Every update starts from the stored value, so several tabs can edit them.
import { DeckError, FORMAT_VERSION, hasSameContent, parseDeck } from "./deck.js";
import { generateToken } from "./helpers.js";
import { JsonStorage } from "./storage.js";

export const DECKS_KEY = "knn-lab.decks";
export const MAX_DECKS = 50;
export const NEWER_LIBRARY_MESSAGE =
  "The decks in this browser come from a later release of kNN Lab, so they have been left alone.";
const WRITE_FAILED_MESSAGE =
  "This browser will not store your decks, so they last only until you reload. Save them as a file to keep them.";
const storage = new JsonStorage("localStorage", DECKS_KEY);

/** @type {(library: DeckLibrary, id: string) => StoredDeck | undefined} */
export const findDeck = ({ decks }, id) => decks.find((deck) => deck.id === id);

/**
 * Return a stored entry as a deck, or throw DeckError.
 * @param {any} entry
 * @returns {StoredDeck}
 */
export function parseEntry(entry) {
  if (!Array.isArray(entry?.items)) throw new DeckError("The stored text is not in the form of a deck.");
  const deck = parseDeck({ ...entry, version: FORMAT_VERSION });
  if (typeof entry.id !== "string") throw new DeckError("That deck is damaged: its id cannot be read.");
  return { id: entry.id, ...deck };
}

/**
 * Return the library in `json`, or null if it is not a library of this version.
 * @param {any} json
 */
export function parseLibrary(json) {
  if (json?.version !== FORMAT_VERSION || !Array.isArray(json.decks)) return null;
  /** @type {DeckLibrary} */
  const library = { current: "", decks: [], damaged: [] };
  for (const entry of json.decks) {
    try {
      const deck = parseEntry(entry);
      while (findDeck(library, deck.id)) deck.id += "+"; // deterministic, so each read gives a duplicate the same ID
      library.decks.push(deck);
    } catch {
      library.damaged.push(entry);
    }
  }
  library.current = (findDeck(library, json.current) ?? library.decks[0])?.id ?? "";
  return library;
}

/** @type {(library: DeckLibrary) => object} Damaged entries are written back as they were read. */
export const serializeLibrary = ({ current, decks, damaged }) => ({
  version: FORMAT_VERSION,
  current,
  decks: [...decks, ...damaged],
});

export const hasNewerLibrary = () => storage.read()?.version > FORMAT_VERSION;

/**
 * Return the stored library. Text that is not a library becomes one damaged entry, so that the next write keeps it.
 * @returns {DeckLibrary}
 */
export function readLibrary() {
  const text = storage.readText();
  return parseLibrary(storage.read()) ?? { current: "", decks: [], damaged: text && !hasNewerLibrary() ? [text] : [] };
}

let hasRequestedPersistence = false;

/** Ask the browser not to evict this site's storage. Only https and localhost have the API, and Firefox may prompt. */
export function requestPersistence() {
  if (!hasRequestedPersistence) navigator.storage?.persist().catch(() => {}); // it rejects if storage is blocked
  hasRequestedPersistence = true;
}

/**
 * Read the library, apply `mutate`, and write it back. Throw DeckError if the result cannot be persisted.
 * @param {(library: DeckLibrary) => void} mutate
 */
export function updateLibrary(mutate) {
  if (hasNewerLibrary()) throw new DeckError(NEWER_LIBRARY_MESSAGE);
  const library = readLibrary();
  mutate(library);
  library.decks.forEach(parseEntry); // never store a deck that the next read would reject
  if (!storage.write(serializeLibrary(library))) throw new DeckError(WRITE_FAILED_MESSAGE);
  requestPersistence();
}

/**
 * Throw DeckError if `addedCount` more decks would exceed MAX_DECKS.
 * @param {DeckLibrary} library
 * @param {number} addedCount
 */
export function checkCapacity({ decks }, addedCount) {
  const total = decks.length + addedCount;
  if (total > MAX_DECKS)
    throw new DeckError(
      `That would make ${total} decks, and a browser holds ${MAX_DECKS} at most. Save your decks as a file, and delete ${total - MAX_DECKS} of them.`,
    );
}

/** @type {(deck: Deck) => StoredDeck} */
export const copyWithNewId = ({ title, items }) => ({
  id: generateToken(8),
  ...parseDeck({ version: FORMAT_VERSION, title, items }),
});

/**
 * Select the stored copy of `deck`, adding one unless the library has an equal deck that is not empty.
 * @param {DeckLibrary} library
 * @param {Deck} deck
 */
export function importDeck(library, deck) {
  let storedDeck = deck.items.length ? library.decks.find((other) => hasSameContent(other, deck)) : undefined;
  if (!storedDeck) {
    checkCapacity(library, 1);
    storedDeck = copyWithNewId(deck);
    library.decks.push(storedDeck);
  }
  library.current = storedDeck.id;
  return storedDeck;
}

/** @type {(library: DeckLibrary) => StoredDeck} */
export const getOrCreateCurrentDeck = (library) =>
  findDeck(library, library.current) ?? importDeck(library, { title: "My deck", items: [] });
