// test_voters.py compares the votes with knn_core. These tests cover the results that only the browser uses.
import assert from "node:assert/strict";
import { test } from "node:test";
import { findVoters, meanRanks } from "../../../../pages/board/web/voters.js";

const RULE = {
  k: 2,
  space: "Minkowski",
  p: 2,
  weights: "uniform",
  distance_ties: "all",
  vote_ties: null,
  centre: [0, 0],
  spread: [1, 1],
  rounding: 2 * Number.EPSILON,
  floor: [0, 0],
  relative: 0,
};
const POINTS = [1, 2, -2, 5].map((x) => [x, 0]);
const LABELS = [0, 1, 1, 0];

const voteAtOrigin = (overrides) => findVoters({ ...RULE, ...overrides }, POINTS, LABELS, [0, 0]);
const getRows = (neighbors) => neighbors.map(({ row }) => row);

test("points tied at the k-th distance are reported", () => {
  const { radius, onTheEdge, passedOver } = voteAtOrigin({ distance_ties: "first" });
  assert.deepEqual([radius, getRows(onTheEdge), getRows(passedOver)], [2, [1, 2], [2]]);
});

test("distance weights are relative to the nearest voter", () => {
  const weights = voteAtOrigin({ weights: "distance" }).voters.map(({ weight }) => weight);
  assert.deepEqual(weights, [1, 0.5, 0.5]);
});

test("a tied vote has no answer without a tie rule", () => {
  const { leaders, answer } = voteAtOrigin({ k: 4 });
  assert.deepEqual([leaders, answer], [[0, 1], null]);
});

test("k is limited to the number of points", () => assert.equal(voteAtOrigin({ k: 10 }).voters.length, 4));

test("cosine distance has no vote at the origin", () => assert.equal(voteAtOrigin({ space: "Cosine" }), null));

test("an unknown metric has no vote", () => assert.equal(voteAtOrigin({ space: "" }), null));

test("values equal within rounding have their mean rank", () => {
  const points = [0.3, 0.1 + 0.2, 1].map((x) => [x, 0]);
  assert.deepEqual(
    meanRanks(points, RULE.rounding).map(([rank]) => rank),
    [1.5, 1.5, 3],
  );
});
