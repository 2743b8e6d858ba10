import { expect, test } from "@playwright/test";
import { mention, mentioned } from "./mentions.ts";

test("any file's mention reads back as that file, and other words after @ are no files", async () => {
  const alphabet = [..."ab /.@\"\\',:)é文，\n😀1"];
  let seed = 7;
  const next = (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  for (let round = 0; round < 500; round++) {
    const path = Array.from({ length: 1 + next(8) }, () => alphabet[next(alphabet.length)]).join("");
    expect(await mentioned(`See ${mention(path)} now`, async () => [path])).toEqual([path]);
  }
  const known = async () => ["a.ts", "b.ts", "c.ts"];
  expect(await mentioned("(@a.ts:12), 看@b.ts，me@c.ts @Override", known)).toEqual(["a.ts", "b.ts"]);
});
