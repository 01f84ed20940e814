import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { getCanonicalUrl, loadPendingMove, savePendingMove } from "../../../../pages/board/web/pending_moves.js";

const MOVE = { values: { k: 3 }, from: ["http://127.0.0.1/voting"] };
const storedItems = new Map();

function setGlobal(name, value) {
  Object.defineProperty(globalThis, name, { value, configurable: true });
}

beforeEach(() => {
  storedItems.clear();
  setGlobal("sessionStorage", {
    getItem: (key) => storedItems.get(key) ?? null,
    setItem: (key, text) => storedItems.set(key, text),
    removeItem: (key) => storedItems.delete(key),
  });
});

test("a move is stored under its scene", () => {
  savePendingMove("saved", MOVE);
  assert.deepEqual([...storedItems], [["knn-lab.unsent.saved", JSON.stringify(MOVE)]]);
});

test("a move from before a reload is loaded", () => {
  storedItems.set("knn-lab.unsent.reloaded", JSON.stringify(MOVE));
  assert.deepEqual(loadPendingMove("reloaded"), MOVE);
});

test("null removes a move", () => {
  savePendingMove("removed", MOVE);
  savePendingMove("removed", null);
  assert.equal(loadPendingMove("removed"), null);
});

test("corrupt storage gives null", () => {
  storedItems.set("knn-lab.unsent.corrupt", "{");
  assert.equal(loadPendingMove("corrupt"), null);
});

test("a move is kept in memory without storage", () => {
  setGlobal("sessionStorage", null);
  savePendingMove("blocked", MOVE);
  assert.deepEqual(loadPendingMove("blocked"), MOVE);
});

test("the canonical URL has sorted parameters", () => {
  setGlobal("location", { href: "http://127.0.0.1/voting?step=tally&k=3" });
  assert.equal(getCanonicalUrl(), "http://127.0.0.1/voting?k=3&step=tally");
});
