import { expect, test } from "@playwright/test";
import { Project } from "./project.ts";
import { stepsOf } from "./scripts.ts";
import { commandsOf } from "./shell.ts";

const others: Record<string, string> = {
  "/test/a.js": "",
  "/test/b c.js": "",
  "/test/deep/d.js": "",
  "/packages/a/package.json": `{ "name": "@shop/a", "scripts": { "test": "jest" } }`,
  "/packages/b/package.json": `{ "name": "b", "scripts": { "test": "ava" } }`,
};
const scripts = {
  unit: "mocha",
  "check:a": "ava",
  "check:b": "tsc",
  loop: "npm run loop",
  prebuilt: "tsup",
  built: "tape",
};

/** Each suite as "folder ENV=value runner|arg", and then each step that is not run. */
async function follow(script: string): Promise<string[]> {
  const manifest = JSON.stringify({ scripts: { ...scripts, test: script }, workspaces: ["packages/*"] });
  const files: Record<string, string> = { ...others, "/package.json": manifest };
  const project = new Project(Object.keys(files).sort(), async (path) => files[path]);
  const { suites, notRun } = await stepsOf(project, await project.package("/"));
  const started = suites.map(({ root, env, runner, args }) =>
    [root, ...Object.entries(env).map((pair) => pair.join("=")), [runner, ...args].join("|")].join(" "),
  );
  return [...started, ...notRun.map(({ setting }) => `not ${setting}`)];
}

const cases: [string, ...string[]][] = [
  ["xo && ava && tsd", "/ ava", "not xo", "not tsd"],
  ["npm run -s unit -- --bail", "/ mocha|--bail"],
  ["yarn unit -g 'a b'", "/ mocha|-g|a b"],
  ["pnpm vitest run", "/ vitest|run"],
  ["npx --yes jest@29 --ci", "/ jest|--ci"],
  ["A=1 cross-env B='x y' npm run unit", "/ A=1 B=x y mocha"],
  ["export A=--ci; jest $A $UNSET", "/ A=--ci jest|--ci"],
  ["run-s check:* unit", "/ ava", "/ mocha", "not tsc"],
  ['pnpm run "/^check:/"', "/ ava", "not tsc"],
  ['concurrently -n a,b "npm:unit" "npm run check:b"', "/ mocha", "not tsc"],
  ["npm run built", "/ tape", "not tsup"],
  ["c8 --reporter text node --test", "/ node|--test"],
  ["nyc --check-coverage mocha", "/ mocha", "not nyc --check-coverage"],
  ["tape test/*.js 'test/*.js' none/*.js | tap-spec", "/ tape|test/a.js|test/b c.js|test/*.js|none/*.js"],
  ["mocha test/**/*.js", "/ mocha|test/deep/d.js"],
  ["node --trace-warnings node_modules/jest/bin/jest.js -i", "/ NODE_OPTIONS=--trace-warnings jest|-i"],
  ["node build.js && node test/a.js", "/ node|test/a.js", "not node build.js"],
  ["tsx --test", "/ node|--import|tsx|--test"],
  ["pnpm -r test", "/packages/a jest", "/packages/b ava"],
  ["npm test --workspace @shop/a", "/packages/a jest"],
  ["pnpm --filter '!b' run test", "/packages/a jest"],
  ["(cd packages/b && npm t) && mocha", "/packages/b ava", "/ mocha"],
  ["mocha || exit 1", "/ mocha"],
  ["mocha $(find test)", "not mocha $(find test)"],
  ["if true; then mocha; fi", "not if true; then mocha; fi"],
  ["! mocha", "not ! mocha"],
  ["mocha 'open", "not mocha 'open"],
  ["npm run none", "not npm run none"],
  ["npm run loop", "not loop"],
  ["bun test", "not bun test"],
];

test("a test script leads to its runners, and every other step is named", async () => {
  for (const [script, ...steps] of cases) expect.soft(await follow(script), script).toEqual(steps);
});

test("a quoted word comes back as it was, and no script throws", async () => {
  let seed = 7;
  const below = (limit: number): number => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const pieces = [..." \"'\\$*&|;(){}[]=-/é\n", "mocha", "npm run ", "pnpm ", "run-s ", "cd ", "c8 ", "node ", "test"];
  for (let round = 0; round < 500; round++) {
    const text = Array.from({ length: 1 + below(8) }, () => pieces[below(pieces.length)]).join("");
    const [command] = commandsOf(`mocha '${text.replaceAll("'", "'\\''")}'`, {});
    expect(command.words?.[1]).toEqual({ value: text, glob: false });
    await follow(text);
  }
});
