import assert from "node:assert/strict";
import { test } from "node:test";
import {
  decodeFragment,
  encodeFragment,
  MAX_DECK_BYTES,
  parseDeck,
  removeNotes,
  serializeDeck,
} from "../../../../pages/classroom/web/deck.js";
import { readReference } from "../../../support/deck_helpers.js";

const FROZEN_JSON = JSON.parse(readReference("deck-1.json"));
const DECK = { title: FROZEN_JSON.title, items: FROZEN_JSON.items };

test("frozen file round-trips", () => {
  assert.deepEqual(JSON.parse(serializeDeck(parseDeck(FROZEN_JSON))), FROZEN_JSON);
});

test("frozen link decodes", async () => {
  assert.deepEqual(await decodeFragment(readReference("deck-1.txt").split("#").at(-1)), DECK);
});

test("fragment round-trips despite trailing punctuation", async () => {
  assert.deepEqual(await decodeFragment(`${await encodeFragment(DECK)}.`), DECK);
});

test("truncated fragment is rejected", async () => {
  await assert.rejects(decodeFragment((await encodeFragment(DECK)).slice(0, -20)), /damaged/);
});

test("fragment of a later version is rejected", async () => {
  await assert.rejects(decodeFragment("2.abc"), /later release/);
});

test("fragment over the size limit is rejected", async () => {
  await assert.rejects(
    decodeFragment(await encodeFragment({ title: "x".repeat(MAX_DECK_BYTES), items: [] })),
    /too large/,
  );
});

for (const [name, fields, expected] of [
  ["later version", { version: 2 }, /later release/],
  ["missing items", { items: null }, /not a deck/],
  ["excess of scenes", { items: Array(101).fill(DECK.items[0]) }, /101 scenes/],
  ["absolute URL", { items: [{ scene: "https://example.invalid" }] }, /scene 1's address/],
  ["long note", { items: [{ scene: "voting", note: "x".repeat(2001) }] }, /scene 1's note/],
  ["numeric title", { title: 5 }, /its title/],
]) {
  test(`${name} is rejected`, () => assert.throws(() => parseDeck({ ...FROZEN_JSON, ...fields }), expected));
}

test("removeNotes empties every note", () => {
  assert.deepEqual(new Set(removeNotes(DECK).items.map((item) => item.note)), new Set([""]));
});
