import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import {
  DECKS_KEY,
  importDeck,
  readLibrary,
  serializeLibrary,
  updateLibrary,
} from "../../../../pages/classroom/web/deck_store.js";
import { CHECKSUMS_KEY, filterUnsaved } from "../../../../pages/classroom/web/files.js";
import { createDeck, readReference, resetStorage } from "../../../support/deck_helpers.js";

const storeText = (text) => globalThis.localStorage.setItem(DECKS_KEY, text);
const storeDecks = (decks) => storeText(JSON.stringify({ version: 1, decks }));
const readStoredJson = () => JSON.parse(globalThis.localStorage.getItem(DECKS_KEY));
const addDeck = (deck) => updateLibrary((library) => importDeck(library, deck));

beforeEach(resetStorage);

test("frozen library round-trips", () => {
  storeText(readReference("all-decks-1.json"));
  assert.deepEqual(serializeLibrary(readLibrary()), readStoredJson());
});

test("frozen checksums identify the unsaved deck", () => {
  storeText(readReference("all-decks-1.json"));
  globalThis.localStorage.setItem(CHECKSUMS_KEY, readReference("deck-checksums-1.json"));
  assert.deepEqual(
    filterUnsaved(readLibrary().decks).map((deck) => deck.title),
    ["Week 2"],
  );
});

test("equal deck is imported once", () => {
  addDeck(createDeck("a", ["tally"]));
  addDeck(createDeck("a", ["tally"]));
  assert.equal(readLibrary().decks.length, 1);
});

test("duplicate IDs become unique", () => {
  storeDecks([createDeck("a"), createDeck("a")]);
  assert.deepEqual(
    readLibrary().decks.map((deck) => deck.id),
    ["a", "a+"],
  );
});

test("damaged entry survives a write", () => {
  storeDecks([{ title: "No items" }]);
  addDeck(createDeck("a"));
  assert.deepEqual(readStoredJson().decks.at(-1), { title: "No items" });
});

test("invalid JSON survives a write", () => {
  storeText("{truncated");
  addDeck(createDeck("a"));
  assert.equal(readStoredJson().decks.at(-1), "{truncated");
});

test("later version is not overwritten", () => {
  storeText('{"version":2}');
  assert.throws(() => addDeck(createDeck("a")), /later release/);
  assert.deepEqual(readStoredJson(), { version: 2 });
});

test("deck limit is enforced", () => {
  storeDecks(Array.from({ length: 50 }, (_, index) => createDeck(String(index))));
  assert.throws(() => addDeck(createDeck("a")), /51 decks/);
});

test("full storage keeps the decks in memory", (context) => {
  const setItem = context.mock.method(globalThis.localStorage, "setItem", () => {
    throw new Error("QuotaExceededError");
  });
  assert.throws(() => addDeck(createDeck("a")), /will not store/);
  setItem.mock.restore();
  addDeck(createDeck("b"));
  assert.equal(readStoredJson().decks.length, 2);
});
