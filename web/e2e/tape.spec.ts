import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "./harness/index.ts";
import { expectVerdicts, manifest, type Project } from "./harness/projects.ts";

/** The sources of an installed package and of all that it needs. */
function installed(name: string, from: string = ".", files: Record<string, string> = {}): Record<string, string> {
  const folder = join(from, "node_modules", name);
  if (!existsSync(folder)) return installed(name, dirname(from), files);
  const path = join(folder, "package.json");
  if (files[path]) return files;
  for (const file of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (/\.(m?js|json)$/.test(file) && !/^(node_modules|test|example|20(1\d|2[0-2]))\//.test(file))
      files[join(folder, file)] = readFileSync(join(folder, file), "utf8");
  }
  for (const needed of Object.keys(JSON.parse(files[path]).dependencies ?? {})) installed(needed, folder, files);
  return files;
}

const tape = `const test = require("tape");\n`;
const both = `${tape}test("good", (t) => { t.ok(1); t.end() }); test("bad", (t) => { t.fail(); t.end() });`;

const projects: Record<string, Project> = {
  plain: {
    files: {
      ...manifest("tape 'test/**/*.js' | tap-spec"),
      "test/a.js": `${tape}test("sums", (t) => { t.plan(2); t.equal(1, 1); setTimeout(() => t.ok(true)) });`,
      "test/deep/b.js": `${tape}test("outer", (t) => t.test("inner", async (t) => t.deepEqual([1], [2], "lists")));`,
    },
    counts: [2, 1, 0],
    says: ["FAIL plain/test/deep/b.js > outer > inner > lists\n  at plain/test/deep/b.js:2:", "expected: [ 2 ]"],
  },
  unended: {
    files: {
      ...manifest("node test.js", { devDependencies: { tape: "5" } }),
      "test.js": `${tape}test("short", (t) => { t.plan(2); t.ok(1) })`,
    },
    counts: [1, 1, 0],
    says: ["plan != count"],
  },
  code: {
    files: { ...manifest("tape test.js"), "test.js": `${tape}process.exitCode = 3; test("a", async (t) => t.ok(1))` },
    counts: [1, 1, 0],
    notRun: ["code/test.js"],
    says: ["exited with code 3"],
  },
  name: { files: { ...manifest("tape test.js"), "test.js": both }, name: "good", counts: [1, 0, 0] },
};

test("tape projects get the counts of their own tape", async ({ page, open, tempFolder }) => {
  await open();
  await expectVerdicts(page, tempFolder, projects, installed("tape"));
});
