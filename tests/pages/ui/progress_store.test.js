import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { addProgress, readProgress, writeProgress } from "../../../pages/ui/progress_store.js";

const PROGRESS = {
  version: 2,
  steps: ["voting/tally", "voting/soft"],
  solved: ["cover-hart"],
  spent: ["baseline-7"],
  looks: ["lab-1a2b-3:4c5d=1,230"],
  last: "voting/tally?k=7",
};
const TEXT = JSON.stringify(PROGRESS);
let storedText;

globalThis.dispatchEvent = () => true;
Object.defineProperty(globalThis, "localStorage", {
  value: {
    getItem: () => storedText,
    setItem: (_key, text) => (storedText = text),
    removeItem: () => (storedText = null),
  },
});
beforeEach(() => writeProgress(null));

/** Store `text`, add one step, and return the stored record. */
function addStepTo(text) {
  storedText = text;
  addProgress({ steps: ["search/prune"] });
  return JSON.parse(storedText);
}

test("a new step is appended", () => {
  assert.deepEqual(addStepTo(TEXT), { ...PROGRESS, steps: [...PROGRESS.steps, "search/prune"] });
});

test("a field of the wrong type loses only that field", () => {
  const record = addStepTo(JSON.stringify({ ...PROGRESS, steps: 7, solved: [null, "cover-hart", {}] }));
  assert.deepEqual(record, { ...PROGRESS, steps: ["search/prune"] });
});

test("truncated JSON keeps its complete entries", () => {
  const record = addStepTo(TEXT.slice(0, TEXT.indexOf("soft")));
  assert.deepEqual(record.steps, ["voting/tally", "search/prune"]);
});

test("a corrupt entry loses only that entry", () => {
  const record = addStepTo(TEXT.replace('"voting/tally",', '"voting/tally,'));
  assert.deepEqual(record, { ...PROGRESS, steps: ["voting/soft", "search/prune"] });
});

test("no truncation invents an entry", () => {
  for (let length = 0; length < TEXT.length; length++) {
    storedText = TEXT.slice(0, length);
    const progress = readProgress();
    for (const field of ["steps", "solved", "spent", "looks"]) {
      assert.deepEqual(progress[field], PROGRESS[field].slice(0, progress[field].length));
    }
    assert.ok(["", PROGRESS.last].includes(progress.last));
  }
});

test("unreadable text is replaced", () => {
  assert.deepEqual(addStepTo("{not json").steps, ["search/prune"]);
});

for (const text of ['{"version":99,"steps":["a/b"]}', '{"version":99,"steps":["a/']) {
  test(`a later version is not overwritten: ${text}`, () => {
    storedText = text;
    addProgress({ steps: ["search/prune"] });
    assert.equal(storedText, text);
    assert.ok(readProgress().steps.includes("search/prune"));
  });
}
