import assert from "node:assert/strict";
import { test } from "node:test";
import { applyEdit, invertEdit, isApplicable } from "../../../../pages/classroom/web/edits.js";
import { createDeck } from "../../../support/deck_helpers.js";

const createLibrary = () => ({ current: "a", decks: [createDeck("a", ["first", "second"])], damaged: ["text"] });
const [FIRST_ITEM] = createLibrary().decks[0].items;
const EDITS = {
  "scene insertion": { type: "scene", insert: true, deckId: "a", index: 2, item: FIRST_ITEM },
  "scene removal": { type: "scene", insert: false, deckId: "a", index: 0, item: FIRST_ITEM },
  move: { type: "move", deckId: "a", from: 0, to: 1, scene: FIRST_ITEM.scene },
  "deck removal": { type: "decks", insert: false, index: 0, decks: createLibrary().decks, damaged: ["text"] },
};

for (const [name, edit] of Object.entries(EDITS)) {
  test(`${name} is reversed by its inverse`, () => {
    const library = createLibrary();
    applyEdit(library, edit);
    assert.notDeepEqual(library, createLibrary());
    assert.ok(isApplicable(library, invertEdit(edit)));
    applyEdit(library, invertEdit(edit));
    assert.deepEqual(library, createLibrary());
  });
}

for (const name of ["scene removal", "deck removal"]) {
  test(`${name} cannot erase newer text`, () => {
    const library = createLibrary();
    library.decks[0].items[0].note = "Typed later";
    assert.equal(isApplicable(library, EDITS[name]), false);
  });
}

test("scene limit is enforced", () => {
  const library = { ...createLibrary(), decks: [createDeck("a", Array(100).fill("tally"))] };
  assert.throws(() => applyEdit(library, EDITS["scene insertion"]), /100 scenes/);
});
