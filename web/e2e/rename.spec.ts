// The main job, whole: a real folder, a script from another origin, a model's protocol, review, and the disk.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { dropFolder, expect, readTree, test } from "./harness/index.ts";

const [oldName, newName] = ["lowerASCIIBytes", "foldASCIIBytes"];
const [oldComment, newComment] = [`// ${newName} makes`, `// ${newName} folds case: it makes`];
const steps = [
  { name: "search", arguments: { query: oldName } },
  { name: "read", arguments: { path: "parse.go" } },
  { name: "replace", arguments: { query: oldName, replacement: newName, glob: "*.go" } },
  { name: "edit", arguments: { path: "parse.go", old_text: oldComment, new_text: newComment } },
  { name: "search", arguments: { query: oldName } },
];

const goRoot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();
const original = await readTree(join(goRoot, "src", "net"), "latin1");
const mapFiles = (change) => Object.fromEntries(Object.entries(original).map(([path, data]) => [path, change(data)]));
const renamed = mapFiles((data) => data.replaceAll(oldName, newName).replace(oldComment, newComment));
const linesWithOldName = Object.values(original).flatMap((data) => data.split("\n").filter((l) => l.includes(oldName)));

/** The paths whose bytes differ, or that only one tree has. */
const differences = (a, b) => Object.keys({ ...a, ...b }).filter((path) => a[path] !== b[path]);

/** Has aimock take the steps in turn. The list fills with what the model is told of each. */
function script(aimock) {
  const results = [];
  aimock.on({ predicate: () => true }, ({ messages }) => {
    const answers = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    results.splice(0, results.length, ...answers);
    const step = steps[answers.length];
    return step ? { toolCalls: [{ ...step, arguments: JSON.stringify(step.arguments) }] } : { content: "All renamed." };
  });
  return results;
}

const globals = (page) => page.evaluate(() => Object.getOwnPropertyNames(globalThis));

for (const { api, route, thread, strict } of [
  { api: "openai-chat", route: "/v1/chat/completions", thread: "worker", strict: false },
  { api: "anthropic", route: "/v1/messages", thread: "worker", strict: true },
  { api: "openai-chat", route: "/v1/chat/completions", thread: "page", strict: true },
]) {
  test(`renames across Go's net package: ${api}, ${thread} thread${strict ? ", strict CSP" : ""}`, async ({
    page,
    open,
    dist,
    site,
    aimock,
    tempFolder,
  }) => {
    const touched = differences(original, renamed);
    expect(touched.length, `this Go's net package must use ${oldName} in several files`).toBeGreaterThan(2);
    const folder = await tempFolder(
      mapFiles((data) => Buffer.from(data, "latin1")),
      "net",
    );
    const results = script(aimock);

    // Reports, unlike events on the page, also come from the Worker.
    const violations = [];
    const reports = site.route("/csp-report", async (request, response) => {
      violations.push(JSON.parse(await text(request))["csp-report"]["blocked-uri"]);
      response.end();
    });
    const policy = [
      "default-src 'none'",
      `script-src ${dist.url} 'wasm-unsafe-eval'`,
      `worker-src ${thread === "worker" ? "blob:" : "'none'"}`,
      `connect-src ${dist.url} ${aimock.url}`,
      `report-uri ${reports}`,
    ];
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));

    await page.goto(site.add("/blank", "<!doctype html><title>Blank</title>"));
    const blankGlobals = await globals(page);
    await open(
      `<tabkeel-agent api="${api}" base-url="${aimock.url}/v1" model="mock" thread="${thread}"></tabkeel-agent>`,
      strict ? { "Content-Security-Policy": policy.join("; ") } : {},
    );

    await dropFolder(page, folder, page.getByRole("tabpanel"));
    await expect(page.getByRole("button", { name: "net", exact: true })).toBeVisible();
    await page.getByRole("textbox", { name: "Message" }).fill(`Rename ${oldName} to ${newName}.`);
    await page.getByRole("button", { name: "Send" }).click();
    await expect(page.getByRole("log")).toContainText("All renamed.", { timeout: 60_000 });

    expect(aimock.getRequests().map(({ path }) => path)).toEqual(Array(steps.length + 1).fill(route));
    const envelopes = results.map((result) => JSON.parse(result.split("\n")[0]));
    expect(envelopes).toMatchObject(steps.map(() => ({ ok: true })));
    expect(envelopes[0].data.total).toBe(linesWithOldName.length);
    expect(results[1]).toContain(`func ${oldName}(`);
    expect(envelopes[4].data.total, "a later search sees the staged changes").toBe(0);
    expect(page.workers().length > 0).toBe(thread === "worker");

    await page.getByRole("button", { name: `Review ${touched.length} changes` }).click();
    const changes = page.getByRole("list", { name: "Changed files" });
    for (const shown of [...touched, `func ${oldName}(`, `func ${newName}(`, newComment]) {
      await expect(changes).toContainText(shown);
    }
    expect(differences(await readTree(folder, "latin1"), original), "before Accept").toEqual([]);

    await page.getByRole("button", { name: "Accept all" }).click();
    await expect(page.getByText("No changes to review")).toBeVisible();
    expect(differences(await readTree(folder, "latin1"), renamed), "after Accept").toEqual([]);

    expect((await globals(page)).filter((name) => !blankGlobals.includes(name))).toEqual(["Tabkeel"]);
    expect(errors).toEqual([]);
    if (strict) {
      // One violation on purpose shows that the policy holds and that reports arrive.
      await page.evaluate((url) => fetch(url).catch(() => {}), `${site.url}/control`);
      await expect.poll(() => violations).toEqual([`${site.url}/control`]);
    }
  });
}
