import assert from "node:assert/strict";
import { test } from "node:test";
import { Steps } from "../../../../pages/board/web/history.js";

const createSnapshot = (x) => ({ board: "moons", points: [[x, 0, 0]] });

function createHistory(editCount) {
  const history = new Steps(createSnapshot(0));
  for (let x = 1; x <= editCount; x++) history.note(createSnapshot(x));
  return history;
}

test("redo reverses undo", () => {
  const history = createHistory(2);
  assert.deepEqual(history.undo(), createSnapshot(1));
  assert.deepEqual(history.redo(), createSnapshot(2));
});

test("undo with no history keeps the snapshot", () => {
  const history = createHistory(0);
  assert.deepEqual(history.undo(), createSnapshot(0));
  assert.deepEqual(history.future, []);
});

test("an equal snapshot is not a step", () => {
  const history = createHistory(1);
  history.note(createSnapshot(1));
  assert.equal(history.past.length, 1);
});

test("one drag is one step", () => {
  const history = createHistory(1);
  history.note(createSnapshot(2), false);
  assert.deepEqual(history.undo(), createSnapshot(0));
});

test("an edit clears the redo stack", () => {
  const history = createHistory(1);
  history.undo();
  history.note(createSnapshot(5));
  assert.deepEqual(history.future, []);
});

test("only the latest 200 steps are kept", () => {
  assert.deepEqual(createHistory(250).past[0], createSnapshot(50));
});
