// Runs the code samples of README.md and docs/. A new one is run with the others of its language, or fails the first test.
import { execFileSync } from "node:child_process";
import { accessSync, constants, readFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { checkout, sample, samples } from "./docs/samples.ts";
import { scenes } from "./docs/scenes.ts";
import { expect, folderHandle, test, writeTree } from "./harness/index.ts";
import { modernServer } from "./harness/mcp.ts";
import { commitAll } from "./harness/repository.ts";
import { distFolder } from "./harness/servers.ts";

const extension = {
  manifest: sample("docs/extension.md service_worker"),
  worker: sample("docs/extension.md startBrowser()"),
  page: sample("docs/extension.md extensionBrowser()"),
};
const pluginCommands = sample("docs/app-tools.md go run");
const fakeServer = sample("docs/testing.md llmtest.NewServer");
const contribution = {
  tool: sample("CONTRIBUTING.md sizeArgs"),
  toolTest: sample("CONTRIBUTING.md TestSize"),
  method: sample("CONTRIBUTING.md Todos) Open"),
  methodRow: sample("CONTRIBUTING.md openTodos"),
  provider: sample("CONTRIBUTING.md ACME_API_KEY"),
  providerTest: sample("CONTRIBUTING.md acme/limit"),
};
const apart = [
  ...Object.values(extension),
  pluginCommands,
  fakeServer,
  ...Object.values(contribution),
  // outside/npm.outside.ts runs these.
  sample("docs/embedding.md tabkeel/vite"),
  sample("docs/embedding.md tabkeel copy"),
  // Not run: a download of a model, and fuzzing.
  sample("docs/models.md local.download"),
  sample("docs/testing.md -fuzz"),
];
const written = (...languages) => samples.filter((one) => languages.includes(one.language) && !apart.includes(one));
const place = ({ file, line }) => `${file}:${line}`;
const built = (name) => readFileSync(join(distFolder, name));

test("every sample is of a kind that is checked, and commands, styles and JSON name what exists", () => {
  const known = written("js", "ts", "html", "css", "json", "sh", /* Not code: */ "", "text", "markdown", "diff");
  expect(samples.filter((one) => !known.includes(one) && !apart.includes(one)).map(place)).toEqual([]);
  for (const one of written("json")) expect(() => JSON.parse(one.code), place(one)).not.toThrow();
  for (const one of written("css")) {
    for (const [name] of one.code.matchAll(/--[\w-]+/g))
      expect(built("panel.js").includes(`var(${name}`), name).toBe(true);
  }
  // These would build, serve or test again, so they are only looked up.
  const targets = readFileSync(join(checkout, "Makefile"), "utf8").match(/^[\w-]+(?=:)/gm);
  const commands = [...targets.map((name) => `make ${name}`), "tabkeel export", "tabkeel serve", "npm pack"];
  for (const one of written("sh")) {
    for (const line of one.code.replaceAll("\\\n", "").trim().split("\n")) {
      const [program, first] = line.replace(/^(\w+=\S* +)*/, "").split(" ");
      if (program.includes("/")) accessSync(join(checkout, program), constants.X_OK);
      else expect(commands, place(one)).toContain(`${program} ${first}`);
    }
  }
});

/** Gives the site all that samples fetch, and stops a request to any other. */
async function furnish({ context, site, dist, model }, replies = []) {
  const strays: string[] = [];
  await context.route(
    (url) => url.protocol.startsWith("http") && ![site.url, dist.url, model.url].includes(url.origin),
    (route) => strays.push(route.request().url()) && route.abort(),
  );
  model.reply(...Array(100).fill(() => replies.shift() ?? "Done."));
  site.route("/llm/v1/chat/completions", async (request, response) => {
    const reply = await fetch(`${model.url}/v1/chat/completions`, {
      method: "POST",
      body: JSON.stringify(await json(request)),
    });
    response.writeHead(reply.status, { "Content-Type": reply.headers.get("Content-Type") }).end(await reply.text());
  });
  const mcp = modernServer("token");
  site.route("/mcp", (request, response) => {
    request.headers.authorization ??= "Bearer token";
    mcp.serve(request, response);
  });
  site.route("/authorization", (request, response) => response.end(request.headers.authorization));
  site.add("/orders/1001", '{"state":"sent"}');
  site.add("/releases", "<title>Releases</title><p>Version 2 is out.</p>");
  site.add("/plugins/calculator.wasm", built("examples/plugin/calculator.wasm"));
  const here = (code) =>
    code
      .replace(/https:\/\/([\w.]*\.)?example(\.com|\.org)?(?=[/"])/g, site.url)
      .replace(/(?<=")(\/tabkeel\/|http:\/\/127\.0\.0\.1:8420\/|(?=tabkeel\.js))/g, `${dist.url}/`);
  return { here, strays };
}

/** Reads a sample's `// data: {…}`, leaving out the fields whose value it does not give. */
function statedData(code) {
  const [, stated] = code.match(/\/\/ data: (\{.*\})$/m) ?? [];
  const unknown = new Proxy({}, { has: () => true });
  return stated && JSON.parse(JSON.stringify(new Function("names", `with (names) return ${stated}`)(unknown)));
}

test.afterEach(({ context }) => context.unrouteAll());

test("the scripts run, and give what they say", async ({ context, page, open, site, dist, model, tempFolder }) => {
  test.slow();
  const replies = [];
  const { here, strays } = await furnish({ context, site, dist, model }, replies);
  const stage = site.add("/stage.js", readFileSync(join(checkout, "web/e2e/docs/stage.js")));
  const imports = { tabkeel: "/watched.js", [`${dist.url}/tabkeel.mjs`]: "/watched.js" };
  site.add("/watched.js", `export * from "${dist.url}/tabkeel.mjs?real"; export const { create } = Tabkeel;`);
  await open(
    `<script type="importmap">${JSON.stringify({ imports })}</script><script type="module" src="${stage}"></script>`,
  );
  const folder = await tempFolder({ "date.js": "parseDate();\n", "src/sum.ts": "" });
  const git = commitAll(folder);
  await page.evaluate((workspace) => void Object.assign(window, { workspace }), await folderHandle(page, folder));

  const sceneOf = new Map(Object.entries(scenes).map(([key, scene]) => [sample(key), scene]));
  for (const [index, one] of written("js", "ts").entries()) {
    const { before = "", after = "", rewrite = String, fails = [], outcome, ...scene } = sceneOf.get(one) ?? {};
    // A sample may be one option of create.
    const code = /^\w+: /.test(one.code) ? `await Tabkeel.create({ ${one.code} });` : rewrite(one.code);
    replies.splice(0, Infinity, ...(scene.replies ?? []));
    const url = site.add(`/sample-${index}.js`, here(`${before};\n${code};\n${after}`));
    const got = await test.step(place(one), () =>
      page.evaluate((url) => play(url).catch((error) => ({ failures: [String(error)] })), url),
    );
    expect.soft(got, place(one)).toMatchObject({ failures: fails.map((code) => ({ code })) });
    expect.soft(got.outcome, place(one)).toEqual(outcome);
    if (statedData(code)) expect.soft(got.data, place(one)).toMatchObject(statedData(code));
  }
  expect(git("log", "-1", "--format=%s")).toBe("Mend the sum\n");
  expect(strays).toEqual([]);
});

test("the pages load, their panels answer and their tools run", async ({ context, page, site, dist, model }) => {
  const { here, strays } = await furnish({ context, site, dist, model });
  page.on("pageerror", (error) => strays.push(String(error)));
  const stage = site.add("/stage.js", readFileSync(join(checkout, "web/e2e/docs/stage.js")));
  for (const one of new Map(written("html").map((one) => [one.code, one])).values()) {
    const loader = one.code.includes("tabkeel.js") ? "" : '<script src="/tabkeel/tabkeel.js"></script>';
    await page.goto(
      site.add("/", here(`<!doctype html>${loader}${one.code}<script type="module" src="${stage}"></script>`)),
    );
    const got = await page.evaluate(
      async (offersTool) => {
        const panel = document.querySelector("tabkeel-agent");
        if (panel && !panel.hasAttribute("model")) panel.options = { model };
        if (panel) return (await (await panel.agent).prompt("Hello")).text;
        if (!offersTool) return typeof Tabkeel.create;
        const agent = await Tabkeel.create({ toolsets: [], approve });
        const [{ name, inputSchema }] = await agent.tools();
        const calling = agent.call(name, Object.fromEntries(inputSchema.required.map((key) => [key, "2030-01-02"])));
        // The user sends a form that the agent has filled in.
        window.sending = setInterval(() => document.querySelector("input:valid")?.form.requestSubmit(), 50);
        return JSON.stringify(await calling);
      },
      /toolname|registerTool/.test(one.code),
    );
    expect.soft(got, place(one)).toMatch(/^Done\.$|^function$|^\{"ok":true.*(saved|added) 2030-01-02/);
  }
  expect(strays).toEqual([]);
});

test("the reuse samples make an extension that fetches a page", async ({ ownBrowser, site, tempFolder }) => {
  site.add("/releases", "<p>Version 2 is out.</p>");
  // A headless browser cannot show the prompt for a host, so the manifest asks for it.
  const more = { manifest_version: 3, name: "Reuse", version: "1", host_permissions: ["http://127.0.0.1/*"] };
  const folder = await tempFolder({
    ...Object.fromEntries(
      ["browser.js", "content.js", "main-world.js"].map((name) => [name, built(`extension/${name}`)]),
    ),
    "manifest.json": JSON.stringify({ ...more, ...JSON.parse(extension.manifest.code) }),
    "worker.js": extension.worker.code,
    "page.js": `const button = {}, signal = undefined;
      ${extension.page.code.replaceAll("https://example.org", site.url).replace("const browser", "await button.onclick(); $&")}
      export default html;`,
  });
  const context = await ownBrowser([`--load-extension=${folder}`]);
  const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker"));
  const page = await context.newPage();
  await page.goto(new URL("manifest.json", worker.url()).href);
  expect(await page.evaluate(async () => (await import("/page.js")).default)).toContain("Version 2 is out.");
});

test("the Go samples run", async ({ tempFolder }) => {
  const folder = await tempFolder();
  const run = (...args) => execFileSync(args[0], args.slice(1), { cwd: checkout, encoding: "utf8" });
  const output = join(folder, "calculator.wasm");
  expect(run("sh", "-ec", pluginCommands.code.replace("-o calculator.wasm", `-o '${output}'`))).toContain("339.83");
  expect(readFileSync(output, "latin1")).toMatch(/^\0asm/);

  await writeTree(folder, {
    "sample_test.go": `package sample\nimport ("testing"; "tabkeel/wasm/llm/llmtest")\nfunc TestSample(t *testing.T) {\n${fakeServer.code}}`,
  });
  expect(run("go", "test", "-vet=off", join(folder, "sample_test.go"))).toMatch(/^ok/);
});

test("a contributor's tool and provider pass their tests, and their API method compiles", async ({ tempFolder }) => {
  const inserted = (name, mark, code) => [
    name,
    readFileSync(join(checkout, name), "utf8").replace(mark, `$&\n${code}`),
  ];
  const changed = [
    ["tools/files/size.go", contribution.tool.code],
    ["tools/files/size_test.go", contribution.toolTest.code],
    inserted("tools/files/files.go", "return []*tools.Tool{", "sizeTool(),"),
    inserted("wasm/session/todos.go", /$/, contribution.method.code),
    inserted("wasm/api/agent.go", "return table{", contribution.methodRow.code),
    inserted("wasm/llm/presets/presets.go", "return []Preset{", contribution.provider.code),
    inserted("wasm/llm/presets/quirks_test.go", /func TestRequestQuirks.*?\t\}\{/s, contribution.providerTest.code),
  ];
  const folder = await tempFolder(Object.fromEntries(changed));
  const Replace = Object.fromEntries(changed.map(([name]) => [name, join(folder, name)]));
  await writeTree(folder, { "overlay.json": JSON.stringify({ Replace }) });
  const overlay = ["-overlay", join(folder, "overlay.json")];
  execFileSync("go", ["build", ...overlay, "-o", join(folder, "gen"), "./cmd/gen"], { cwd: checkout });
  execFileSync(join(folder, "gen"), ["-schemas"], { cwd: folder });
  expect(readFileSync(join(folder, "tools/schemas.go"), "utf8")).toMatch(/"size": .*"required":\["path"\]/);

  const flags = ["-vet=off", "-v", ...overlay, "-run", "^TestSize$|Quirks/acme"];
  const output = execFileSync("go", ["test", ...flags, "./tools/files", "./wasm/llm/presets"], { cwd: checkout });
  expect(String(output)).toMatch(/PASS: TestSize\/a_file.*PASS: TestRequestQuirks\/acme/s);
});
