import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { extensionPhrases } from "../extension/phrases.ts";
import { idePhrases } from "../ide/phrases.ts";
import { panelPhrases } from "../panel/zh/index.ts";

const literal = String.raw`("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')`;
const call = new RegExp(String.raw`\bt\(\s*${literal}|\bplural\([^"']*?,\s*${literal},\s*${literal}`, "g");
const slots = (text: string) => [...new Set(text.match(/\{\w+\}/g))].sort();

for (const [folder, tables] of [
  ["web/panel", panelPhrases],
  ["web/ide", [...panelPhrases, ...idePhrases]],
  ["web/extension", [...panelPhrases, ...extensionPhrases]],
] as const) {
  test(`every text of ${folder} has a Chinese phrase with the same slots`, () => {
    const chinese = Object.assign({}, ...tables);
    const texts = readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => /\.tsx?$/.test(name))
      .flatMap((name) => [...readFileSync(join(folder, name), "utf8").matchAll(call)])
      .map(([, text, , many]) => (text ?? many).slice(1, -1).replace(/\\(["'\\])/g, "$1"));
    expect(texts.length).toBeGreaterThan(10);
    expect(texts.filter((text) => !chinese[text])).toEqual([]);
    expect(texts.filter((text) => slots(text).join() !== slots(chinese[text]).join())).toEqual([]);
  });
}
