// @ts-check
// Saves and opens deck files, and tracks which stored decks differ from their last file.
import { DeckError, FORMAT_VERSION, MAX_DECK_BYTES, parseDeck, serializeDeck, TOO_LARGE_MESSAGE } from "./deck.js";
import { MAX_DECKS, parseLibrary, readLibrary, serializeLibrary } from "./deck_store.js";
import { downloadText } from "./helpers.js";
import { JsonStorage } from "./storage.js";

export const CHECKSUMS_KEY = "knn-lab.deck-checksums";
const storage = new JsonStorage("localStorage", CHECKSUMS_KEY);

/**
 * Return the 32-bit FNV-1a hash of the deck's file text. `crypto.subtle` is absent on plain http.
 * @param {Deck} deck
 */
function computeChecksum(deck) {
  const bytes = new TextEncoder().encode(serializeDeck(deck));
  return bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0;
}

/** @returns {Record<string, number>} By deck ID, the checksum at the last save or open. */
function readChecksums() {
  const stored = storage.read();
  return (stored?.version === FORMAT_VERSION && stored.checksums) || {};
}

/** @param {StoredDeck[]} decks */
export function markAsSaved(decks) {
  const checksums = Object.fromEntries(decks.map((deck) => [deck.id, computeChecksum(deck)]));
  storage.write({ version: FORMAT_VERSION, checksums: { ...readChecksums(), ...checksums } });
}

/** @param {StoredDeck[]} decks */
export function filterUnsaved(decks) {
  const checksums = readChecksums();
  return decks.filter((deck) => checksums[deck.id] !== computeChecksum(deck));
}

/** @param {StoredDeck} deck */
export function saveDeck(deck) {
  const stem = deck.title.replace(/[^\p{L}\p{N}]+/gu, "-") || "deck";
  downloadText(`${stem}.knn-deck.json`, serializeDeck(deck));
  markAsSaved([deck]);
}

/** Save every deck, damaged entries included, in one file. A browser may block a second download from one click. */
export function saveAllDecks() {
  const library = readLibrary();
  const date = new Date().toISOString().slice(0, 10);
  downloadText(`all-decks-${date}.knn-decks.json`, JSON.stringify(serializeLibrary(library), null, 1));
  markAsSaved(library.decks);
}

/**
 * Read a file of one deck or of a whole library, or throw DeckError.
 * @param {File} file
 * @returns {Promise<{ decks: Deck[], damaged: unknown[] }>}
 */
export async function readDeckFile(file) {
  if (file.size > MAX_DECKS * MAX_DECK_BYTES) throw new DeckError(TOO_LARGE_MESSAGE);
  const text = await file.text();
  if (file.size > MAX_DECK_BYTES && !text.includes('"decks"')) throw new DeckError(TOO_LARGE_MESSAGE);
  let json;
  try {
    json = JSON.parse(text);
  } catch {
    throw new DeckError("That file is not a deck from kNN Lab, or it has been damaged.");
  }
  return parseLibrary(json) ?? { decks: [parseDeck(json)], damaged: [] };
}
