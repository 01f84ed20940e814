import assert from "node:assert/strict";
import { test } from "node:test";
import { recoverDecks } from "../../../../pages/classroom/web/recovery.js";
import { createDeck } from "../../../support/deck_helpers.js";

test("truncated JSON keeps its notes", () => {
  const text = '{"decks":[{"id":"a","title":"Week 1","items":[{"scene":"voting","title":"Vote","note":"Ask the';
  assert.deepEqual(recoverDecks(text), [
    { title: "Recovered: Week 1", items: [{ scene: "voting", title: "Vote", note: "Ask the" }] },
  ]);
});

test("invalid route falls back to the playground", () => {
  const [deck] = recoverDecks({ items: [{ scene: 7, title: "Vote" }] });
  assert.deepEqual(deck.items, [{ scene: "playground", title: "Address lost: Vote", note: "" }]);
});

test("oversized deck is split", () => {
  const decks = recoverDecks(createDeck("a", Array(101).fill("tally")));
  assert.deepEqual(
    decks.map((deck) => deck.items.length),
    [100, 1],
  );
});
