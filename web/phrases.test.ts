import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { extensionPhrases } from "./extension/phrases.ts";
import { idePhrases } from "./ide/phrases.ts";
import { uiPhrases } from "./ui/i18n/zh/index.ts";

const literal = String.raw`("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')`;
const call = new RegExp(String.raw`\bt\(\s*${literal}|\bplural\([^"']*?,\s*${literal},\s*${literal}`, "g");
const slots = (text: string) => [...new Set(text.match(/\{\w+\}/g))].sort();

for (const [folders, tables] of [
  [["web/ui", "web/panel"], uiPhrases],
  [["web/ide"], [...uiPhrases, ...idePhrases]],
  [["web/extension"], [...uiPhrases, ...extensionPhrases]],
] as const) {
  test(`every text of ${folders.join(" and ")} has a Chinese phrase with the same slots`, () => {
    const chinese = Object.assign({}, ...tables);
    const texts = folders
      .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)))
      .filter((name) => /\.tsx?$/.test(name))
      .flatMap((name) => [...readFileSync(name, "utf8").matchAll(call)])
      .map(([, text, , many]) => (text ?? many).slice(1, -1).replace(/\\(["'\\])/g, "$1"));
    expect(texts.length).toBeGreaterThan(10);
    expect(texts.filter((text) => !chinese[text])).toEqual([]);
    expect(texts.filter((text) => slots(text).join() !== slots(chinese[text]).join())).toEqual([]);
  });
}
