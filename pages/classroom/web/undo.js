// @ts-check
// This tab's undo and redo stacks. They are in sessionStorage, so they survive a reload and a presentation.
import { DeckError } from "./deck.js";
import { applyEdit, invertEdit, isApplicable } from "./edits.js";
import { JsonStorage } from "./storage.js";

export const CONFLICT_MESSAGE = "This deck was changed in another tab, so nothing was done. It is now up to date here.";
const VERSION = 1;
const storage = new JsonStorage("sessionStorage", "knn-lab.undo");

/** @typedef {{ description: string, edit: import("./edits.js").Edit }} HistoryEntry */
/** @typedef {"undo" | "redo"} Direction */

/** @returns {Record<Direction, HistoryEntry[]>} */
function readStacks() {
  const stored = storage.read();
  return stored?.version === VERSION ? stored : { undo: [], redo: [] };
}

/** @type {(library: DeckLibrary, entries: HistoryEntry[]) => number} Skips inapplicable edits. */
const findNextIndex = (library, entries) => entries.findLastIndex(({ edit }) => isApplicable(library, edit));

/**
 * Apply `edit`, push its inverse on the undo stack, and clear the redo stack.
 * @param {DeckLibrary} library
 * @param {HistoryEntry["edit"]} edit
 * @param {string} description
 */
export function performEdit(library, edit, description) {
  if (!isApplicable(library, edit)) throw new DeckError(CONFLICT_MESSAGE);
  applyEdit(library, edit);
  storage.write({ version: VERSION, undo: [...readStacks().undo, { description, edit: invertEdit(edit) }], redo: [] });
}

/** @type {(library: DeckLibrary, direction: Direction) => HistoryEntry | undefined} */
export function peekHistory(library, direction) {
  const entries = readStacks()[direction];
  return entries[findNextIndex(library, entries)];
}

/**
 * Undo or redo one edit, if any is applicable.
 * @param {DeckLibrary} library
 * @param {Direction} direction
 */
export function stepHistory(library, direction) {
  const stacks = readStacks();
  const index = findNextIndex(library, stacks[direction]);
  if (index < 0) return;
  const [{ description, edit }] = stacks[direction].splice(index, 1);
  applyEdit(library, edit);
  stacks[direction === "undo" ? "redo" : "undo"].push({ description, edit: invertEdit(edit) });
  storage.write({ version: VERSION, ...stacks });
}
