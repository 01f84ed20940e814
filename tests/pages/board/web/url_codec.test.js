import assert from "node:assert/strict";
import { test } from "node:test";
import { parseFrame, parsePoint, serializeFrames, serializePoint } from "../../../../pages/board/web/url_codec.js";

const SLIDER = { in_link: ["1", "3", "9", "inf"] };
const HANDLE = { low: [0, 0], high: [5, 5], step: [0.1, 1] };

test("a value between two frames selects the nearer", () => assert.equal(parseFrame(SLIDER, "7"), 2));

test("a value halfway between two frames selects the lower", () => assert.equal(parseFrame(SLIDER, "2"), 0));

test("an infinite value selects the last frame", () => assert.equal(parseFrame(SLIDER, "inf"), 3));

test("an invalid slider value gives null", () => {
  for (const text of ["", "0", "10", "0x3", "3px"]) assert.equal(parseFrame(SLIDER, text), null, text);
});

test("a traced range is written as its two ends", () => assert.equal(serializeFrames(SLIDER, [0, 3]), "1_inf"));

test("a point is rounded to the grid, half to even", () => assert.deepEqual(parsePoint(HANDLE, "0.31_2.5"), [0.3, 2]));

test("an invalid point gives null", () => {
  for (const text of ["", "1", "1_", "6_1", "nan_1", "1_1_1"]) assert.equal(parsePoint(HANDLE, text), null, text);
});

test("a point is written without rounding noise", () => assert.equal(serializePoint([0.1 + 0.2, 2]), "0.3_2"));
