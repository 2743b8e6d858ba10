import fs from "node:fs";
import { expect, test } from "@playwright/test";
import * as vite from "vite";
import { mergeConfig } from "./config.ts";
import { loadEnv } from "./env-files.ts";

function picker(seed) {
  return (choices) => {
    seed = (seed * 48271) % 2147483647;
    return choices[seed % choices.length];
  };
}

test("configs merge as in Vite", () => {
  const pick = picker(3);
  const value = (depth) => pick([() => 1, () => "a", () => null, () => [pick([1, 2])], () => record(depth - 1)])();
  const record = (depth) => (depth ? { [pick([..."abc"])]: value(depth), [pick([..."abc"])]: value(depth) } : {});
  const alias = () => pick([{ [pick(["x", "y"])]: pick(["/1", "/2"]) }, [{ find: /x/, replacement: "/3" }]]);
  for (let round = 0; round < 300; round++) {
    const [base, overrides] = [0, 1].map(() => ({ test: record(3), resolve: { alias: alias() } }));
    expect(mergeConfig(base, overrides)).toEqual(vite.mergeConfig(base, overrides));
  }
});

test(".env files give what they give in Vite", () => {
  const pick = picker(5);
  const folder = test.info().outputPath();
  const node = { fs, process, isMiss: () => false };
  const values = ["a", "'b c'", '"d\\ne"', "f # note", "$FIRST/g", `\${FIRST}h`, `\${NONE:-i}`, "\\$j", ""];
  for (let round = 0; round < 100; round++) {
    for (const name of [".env", ".env.local", ".env.test", ".env.other"]) {
      const line = () => `${pick(["", "export "])}${pick(["VITE_A", "VITE_B", "HIDDEN"])}=${pick(values)}`;
      fs.writeFileSync(`${folder}/${name}`, ["FIRST=1", line(), line()].join(pick(["\n", "\r\n"])));
    }
    expect(loadEnv(node, new Set(), "test", folder)).toEqual(vite.loadEnv("test", folder));
  }
});
