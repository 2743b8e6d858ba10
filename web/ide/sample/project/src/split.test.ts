import assert from "node:assert/strict";
import { test } from "node:test";
import { split, withTip } from "./split.ts";

test("a tip is rounded to the nearest cent", () => {
  assert.equal(withTip(1999, 15), 2299);
});

test("an even total is split evenly", () => {
  assert.deepEqual(split(9000, 3), [3000, 3000, 3000]);
});

test("no cent is lost", () => {
  assert.deepEqual(split(11000, 3), [3667, 3667, 3666]);
});
