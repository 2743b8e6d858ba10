import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "@playwright/test";

type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** See `sample` in wasm/api/samples_test.go. */
interface Sample {
  name: string;
  api: string;
  provider: string;
  url: string;
  body: string;
  extensions: string[] | null;
}

const root = fileURLToPath(new URL("../../..", import.meta.url));
const folder = join(root, ".cache", "sdks");
const sdkTypes = fileURLToPath(new URL("sdk-types.ts", import.meta.url));

/** Their insides are ours to choose, and no SDK has a type for them. */
const FREE_FORM = ["parameters", "input_schema", "parametersJsonSchema", "args", "response"];
/** What local servers take beyond OpenAI's fields. */
const LOCAL_EXTENSIONS = ["chat_template_kwargs", "reasoning", "reasoning_content"];

let samples: Sample[] = [];

test.describe.configure({ mode: "serial", timeout: 300_000 });

test.beforeAll(() => {
  mkdirSync(folder, { recursive: true });
  const file = join(folder, "samples.json");
  execFileSync("go", ["test", "-count=1", "-vet=off", "-run", "TestEveryDefaultModel", "./wasm/api"], {
    cwd: root,
    env: { ...process.env, SAMPLES_FILE: file },
  });
  samples = JSON.parse(readFileSync(file, "utf8"));
});

/** Leaves out what a compatible server adds to OpenAI's protocol, by its own account. */
function standardPart({ api, provider, body, extensions }: Sample): string {
  if (api !== "openai-chat" || provider === "openai" || provider === "groq") return body;
  const added = extensions?.map((path) => path.split(".").at(-1)) ?? (provider === "mistral" ? [] : LOCAL_EXTENSIONS);
  const isThought = (part: Json): boolean => provider === "mistral" && (part as { type?: string }).type === "thinking";
  return JSON.stringify(JSON.parse(body), (key, value) => {
    if (added.includes(key)) return undefined;
    return key === "content" && Array.isArray(value) ? value.filter((part) => !isThought(part)) : value;
  });
}

/** Gives the compiler's first complaint about each body that has one, by its index. */
function typeErrors(bodies: Sample[]): Map<number, string> {
  const lines = bodies.map(({ api, provider, body }, i) => {
    return `export const body${i}: Bodies[${JSON.stringify(provider === "groq" ? provider : api)}] = ${body};`;
  });
  writeFileSync(
    join(folder, "bodies.ts"),
    [`import type { Bodies } from ${JSON.stringify(sdkTypes)};`, ...lines].join("\n"),
  );
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    allowImportingTsExtensions: true,
    types: [],
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["bodies.ts"] }));
  const { stdout, stderr } = spawnSync("node_modules/typescript/bin/tsc", ["-p", folder, "--pretty", "false"], {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const errors = new Map<number, string>();
  for (const complaint of stdout.split("\n").filter((line) => /^\S/.test(line))) {
    const line = /bodies\.ts\((\d+),/.exec(complaint)?.[1];
    // Any other complaint means that the SDKs were not found, and so every body would pass.
    if (Number(line ?? 0) < 2) throw new Error(complaint + stderr);
    if (!errors.has(Number(line) - 2)) errors.set(Number(line) - 2, complaint);
  }
  return errors;
}

/** Gives the indexes of the bodies that llmtest refuses. */
function refusals(bodies: Sample[]): Set<number> {
  const { stderr } = spawnSync("go", ["run", "./wasm/llm/llmtest/validate"], {
    cwd: root,
    input: JSON.stringify(bodies),
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  return new Set([...stderr.matchAll(/^request (\d+), /gm)].map((match) => Number(match[1]) - 1));
}

/** Damages a body in one place at a time: each field of each kind of object goes, or gets a value of another kind. */
function* damaged(sample: Sample, seen: Set<string>): Generator<Sample> {
  const body = JSON.parse(sample.body);
  // One tool stands for all, which keeps the compiler's input small.
  (body.tools[0].functionDeclarations ?? body.tools).length = 1;
  function* walk(node: Json, place: string): Generator<Sample> {
    if (Array.isArray(node)) for (const item of node) yield* walk(item, place);
    if (Array.isArray(node) || typeof node !== "object" || node === null) return;
    const kind = `${place}(${node.type ?? ""} ${node.role ?? ""})`;
    for (const key of [...Object.keys(node), "unheard_of"]) {
      const value = node[key];
      for (const other of [undefined, typeof value === "string" ? 7 : "seven", "unheard_of"]) {
        const name = `${kind}.${key} = ${other}`;
        if (seen.has(name)) continue;
        seen.add(name);
        Reflect.set(node, key, other);
        yield { ...sample, name, body: JSON.stringify(body) };
      }
      if (value === undefined) delete node[key];
      else node[key] = value;
      if (value !== undefined && !FREE_FORM.includes(key)) yield* walk(value, `${kind}.${key}`);
    }
  }
  yield* walk(body, sample.api);
}

test("every preset's requests have the types of its vendor's SDK", () => {
  expect(new Set(samples.map(({ api }) => api)).size).toBe(4);
  const errors = typeErrors(samples.map((sample) => ({ ...sample, body: standardPart(sample) })));
  expect([...errors].map(([i, complaint]) => `${samples[i].name}: ${complaint}`)).toEqual([]);
});

test("the validators refuse whatever the SDKs' types refuse", () => {
  const seen = new Set<string>();
  const vendors = samples.filter(({ provider }) => ["openai", "anthropic", "google"].includes(provider));
  const bodies = vendors.flatMap((sample) => [...damaged(sample, seen)]);
  const [illTyped, refused] = [[...typeErrors(bodies).keys()], refusals(bodies)];
  expect(illTyped.length).toBeGreaterThan(bodies.length / 2);
  // The types are those of a stream, and the validators judge other requests too.
  const missed = illTyped.filter((i) => !refused.has(i) && !bodies[i].name.endsWith(".stream = undefined"));
  expect(missed.map((i) => bodies[i].name)).toEqual([]);
});
