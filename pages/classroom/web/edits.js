// @ts-check
// Structural edits to the stored decks, as data that can be inverted. An edit removes only content that equals its own
// copy, so neither a stale tab nor Undo can erase text that was typed since.
import { DeckError, isEqual, MAX_SCENES } from "./deck.js";
import { checkCapacity, findDeck } from "./deck_store.js";

/**
 * @typedef {{ type: "scene", insert: boolean, deckId: string, index: number, item: DeckItem }} SceneEdit
 * @typedef {{ type: "move", deckId: string, from: number, to: number, scene: string }} MoveEdit
 * @typedef {{ type: "decks", insert: boolean, index: number, decks: StoredDeck[], damaged: unknown[] }} DecksEdit
 * @typedef {SceneEdit | MoveEdit | DecksEdit} Edit
 */

/** @type {(edit: Edit) => Edit} */
export const invertEdit = (edit) =>
  edit.type === "move" ? { ...edit, from: edit.to, to: edit.from } : { ...edit, insert: !edit.insert };

/**
 * Return the index of `value` in `values`, preferring `expectedIndex`, or -1.
 * @param {unknown[]} values
 * @param {unknown} value
 */
export function findIndex(values, value, expectedIndex = 0) {
  return isEqual(values[expectedIndex], value) ? expectedIndex : values.findIndex((other) => isEqual(other, value));
}

/** @type {(library: DeckLibrary, edit: Edit) => boolean} */
export function isApplicable(library, edit) {
  if (edit.type === "decks") {
    if (edit.insert) return !edit.decks.some(({ id }) => findDeck(library, id));
    return (
      edit.decks.every((deck) => findIndex(library.decks, deck) >= 0) &&
      edit.damaged.every((entry) => findIndex(library.damaged, entry) >= 0)
    );
  }
  const items = findDeck(library, edit.deckId)?.items;
  if (!items) return false;
  if (edit.type === "move") return items[edit.from]?.scene === edit.scene && edit.to < items.length;
  return edit.insert || findIndex(items, edit.item) >= 0;
}

/**
 * Apply `edit`, which must be applicable, and select the deck that it changes. Throw DeckError at a limit.
 * @param {DeckLibrary} library
 * @param {Edit} edit
 */
export function applyEdit(library, edit) {
  if (edit.type === "decks") return applyDecksEdit(library, edit);
  const { items } = /** @type {Deck} */ (findDeck(library, edit.deckId));
  library.current = edit.deckId;
  if (edit.type === "move") {
    const [item] = items.splice(edit.from, 1);
    items.splice(edit.to, 0, item);
  } else if (edit.insert) {
    if (items.length >= MAX_SCENES) throw new DeckError(`A deck holds ${MAX_SCENES} scenes at most.`);
    items.splice(edit.index, 0, edit.item);
  } else {
    items.splice(findIndex(items, edit.item, edit.index), 1);
  }
}

/** @type {(library: DeckLibrary, edit: DecksEdit) => void} */
function applyDecksEdit(library, { insert, index, decks, damaged }) {
  if (insert) {
    checkCapacity(library, decks.length);
    library.decks.splice(index, 0, ...decks);
    library.damaged.push(...damaged);
    library.current = decks[0]?.id ?? library.current;
  } else {
    for (const deck of decks) library.decks.splice(findIndex(library.decks, deck), 1);
    for (const entry of damaged) library.damaged.splice(findIndex(library.damaged, entry), 1);
  }
}
