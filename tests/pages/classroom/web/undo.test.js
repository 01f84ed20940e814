import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { peekHistory, performEdit, stepHistory } from "../../../../pages/classroom/web/undo.js";
import { createDeck, resetStorage } from "../../../support/deck_helpers.js";

let library;
const listTitles = () => library.decks[0].items.map((item) => item.title);

function appendScene(title) {
  const item = { scene: "voting", title, note: "" };
  performEdit(library, { type: "scene", insert: true, deckId: "a", index: listTitles().length, item }, title);
}

beforeEach(() => {
  resetStorage();
  library = { current: "a", decks: [createDeck("a")], damaged: [] };
  appendScene("first");
  appendScene("second");
});

test("undo reverts the last edit", () => {
  stepHistory(library, "undo");
  assert.deepEqual(listTitles(), ["first"]);
});

test("redo reapplies edits in order", () => {
  for (const direction of ["undo", "undo", "undo", "redo", "redo"]) stepHistory(library, direction);
  assert.deepEqual(listTitles(), ["first", "second"]);
});

test("new edit clears the redo stack", () => {
  stepHistory(library, "undo");
  appendScene("third");
  assert.equal(peekHistory(library, "redo"), undefined);
});

test("undo skips a scene that has been edited", () => {
  library.decks[0].items[1].note = "Typed later";
  stepHistory(library, "undo");
  assert.deepEqual(listTitles(), ["second"]);
});

test("stale edit is rejected", () => {
  library.decks[0].id = "b";
  assert.throws(() => appendScene("third"), /another tab/);
});
