import assert from "node:assert/strict";
import { test } from "node:test";
import { URL, URLSearchParams } from "node:url";
import { buildHref, getCurrentRoute, resetAnswer } from "../../../../pages/classroom/web/routes.js";

for (const [route, expected] of [
  ["playground", "playground"],
  ["voting/tally?k=3", "voting?step=tally&k=3"],
  ["practice?question=baseline", "practice?question=baseline"],
]) {
  test(`href of ${route}`, () => assert.equal(buildHref(route), expected));
}

for (const [name, query, expected] of [
  ["keeps an unanswered step", "step=tally&k=3", "step=tally&k=3"],
  ["drops what the answer set", "step=tally&k=3&seed=2&answer=skip", "step=tally&seed=2"],
  ["restores manual values", "step=tally&k=3&manual.k=5&answer=skip", "k=5&step=tally"],
  ["keeps a practice question", "question=baseline&answer=b", "question=baseline"],
]) {
  test(`resetAnswer ${name}`, () => assert.equal(String(resetAnswer(new URLSearchParams(query))), expected));
}

test("current route omits the base path and the display mode", () => {
  globalThis.location = new URL("http://127.0.0.1/knn/voting?step=tally&k=3&present=1&deck=2");
  assert.equal(getCurrentRoute(), "voting/tally?k=3");
});
