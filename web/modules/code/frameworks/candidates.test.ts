import { expect, test } from "@playwright/test";
import { candidatesIn } from "./candidates.ts";

const classes: string[] = [
  "flex",
  "-mt-1.5",
  "w-1/2",
  "md:hover:bg-red-500/50",
  "font-bold!",
  "*:p-2",
  "@md:grid",
  "w-[calc(100%-2rem)]",
  "bg-(--brand)",
  "[&_svg:not([class*='size-'])]:size-4",
  "data-[state=open]:block",
  "before:content-['a']",
  "[mask-type:alpha]",
];
const settings: string[] = [
  '<p class="#">',
  '<p class="a # b">',
  'cn("#",on&&"b")',
  'x=["#","b"]',
  "className={`#`}",
  '<p :class="{ `#`: on }">',
  'list[0]?"#":"b"',
];

test("each kind of class is found in each kind of source", () => {
  for (const name of classes) {
    for (const setting of settings) {
      const text = setting.replace("#", () => name);
      expect([...candidatesIn(text)], text).toContain(name);
    }
  }
});

test("keys and directives name classes", () => {
  const found = candidatesIn("{ hidden: off } <p class:underline={on}>");
  expect([...found]).toEqual(expect.arrayContaining(["hidden", "underline"]));
});
