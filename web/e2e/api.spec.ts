import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, folderHandle, hold, listen, readTree, test } from "./harness/index.ts";

for (const thread of ["worker", "page"]) {
  test.describe(`on the ${thread} thread`, () => {
    test("a run stages an edit, which survives a reload and reaches disk on accept", async ({
      page,
      open,
      model,
      tempFolder,
    }) => {
      const folder = await tempFolder({ "a.txt": "one\r\ntwo\r\n", "b.txt": "b\n" });
      model.reply(
        {
          calls: [
            { name: "edit", args: { path: "a.txt", old_text: "one\ntwo", new_text: "1\n2" } },
            { name: "read", args: { path: "b.txt" } },
          ],
        },
        { calls: [{ name: "write", args: { path: "b.txt", content: "c\n" } }] },
        { text: ["All ", "done"] },
      );
      await open();
      const run = await page.evaluate(
        async (options) => {
          const agent = await Tabkeel.create(options);
          const events = new Set();
          agent.on("*", (event) => events.add(event.type));
          return { result: await agent.prompt("go"), events: [...events] };
        },
        { thread, model: model.config, workspace: await folderHandle(page, folder) },
      );
      expect(run.result).toMatchObject({ text: "All done", stop: "done", usage: { input: 30, output: 15 } });
      expect(run.events).toEqual(
        expect.arrayContaining(["message_update", "tool_execution_end", "changes", "agent_end"]),
      );
      expect(model.requests[0].headers.authorization).toBeUndefined();
      expect(await readTree(folder)).toEqual({ "a.txt": "one\r\ntwo\r\n", "b.txt": "b\n" });

      await writeFile(join(folder, "b.txt"), "mine\n");
      await page.reload();
      const accepted = await page.evaluate(async (options) => (await Tabkeel.create(options)).changes.accept(), {
        thread,
        workspace: await folderHandle(page, folder),
      });
      expect(accepted).toMatchObject({ applied: ["a.txt"], conflicts: ["b.txt"] });
      expect(await readTree(folder)).toEqual({ "a.txt": "1\r\n2\r\n", "b.txt": "mine\n" });
    });

    test("abort hangs up on the model, and withdraws an open approval", async ({ page, open, model }) => {
      model.reply({ text: "Thinking", until: hold().until }, { calls: [{ name: "pay" }] });
      await open();
      const seen = await page.evaluate(
        async (options) => {
          const seen = { paid: false };
          const agent = await Tabkeel.create({
            ...options,
            tools: [{ name: "pay", execute: () => Object.assign(seen, { paid: true }) }],
            approve: async (_, { signal }) => {
              await agent.abort();
              seen.withdrawn = signal.aborted;
              return true;
            },
          });
          const controller = new AbortController();
          agent.on("message_update", () => controller.abort());
          seen.first = await agent.prompt("go", { signal: controller.signal });
          seen.second = await agent.resume();
          await agent.state();
          return seen;
        },
        { thread, model: model.config },
      );
      expect(seen).toMatchObject({
        first: { stop: "aborted", text: "Thinking" },
        second: { stop: "aborted" },
        withdrawn: true,
        paid: false,
      });
      await expect.poll(() => model.requests[0].aborted).toBe(true);
    });

    test("two agents share a page with its own globals, under Trusted Types", async ({ page, open, dist }) => {
      await open("", {
        "Content-Security-Policy": `default-src 'none'; script-src ${dist.url} 'wasm-unsafe-eval'; worker-src blob:; connect-src ${dist.url}; require-trusted-types-for 'script'; trusted-types tabkeel`,
      });
      const seen = await page.evaluate(async (thread) => {
        Object.assign(window, { fs: "mine", process: "mine" });
        const [a, b] = await Promise.all(["a", "b"].map((workspace) => Tabkeel.create({ workspace, thread })));
        await a.call("write", { path: "x", content: "from a" });
        const other = await b.call("read", { path: "x" });
        await a.close();
        const { path } = await b.assets.add(new File([Uint8Array.of(0xd6, 0xd0, 0x0a)], "gbk.txt"));
        const unlabelled = await b.call("read", { path });
        await b.call("edit", { path, old_text: "中", new_text: "中文", encoding: "gbk" });
        return {
          other: other.error.code,
          hint: unlabelled.error.hint,
          text: (await b.call("read", { path, encoding: "gbk" })).data.text,
          closed: await a.tools().catch((error) => error.code),
          globals: [window.fs, window.process, window.path, window.Go],
        };
      }, thread);
      expect(seen).toEqual({
        other: "not_found",
        hint: expect.stringContaining("encoding"),
        text: "中文\n",
        closed: "unavailable",
        globals: ["mine", "mine", undefined, undefined],
      });
      // A later agent has the compiled runtime, though the one that compiled it may be closed.
      const loads = () => dist.requests.filter((path) => path === "/tabkeel.wasm").length;
      const before = loads();
      await page.evaluate(async (thread) => (await Tabkeel.create({ workspace: "c", thread })).tools(), thread);
      expect(loads()).toBe(before);
    });

    test("a missing wasm file is named", async ({ page, dist, site }) => {
      const partial = await listen(async (request, response) => {
        const file = await fetch(dist.url + request.url);
        const headers = { "Access-Control-Allow-Origin": "*", "Content-Type": "text/javascript" };
        response.writeHead(request.url.endsWith(".wasm") ? 404 : 200, headers).end(await file.text());
      });
      await page.goto(site.add("/", `<script src="${partial.url}/tabkeel.js"></script>`));
      await expect(page.evaluate((thread) => Tabkeel.create({ thread }), thread)).rejects.toThrow(
        /tabkeel\.wasm \(HTTP 404\).*Serve all/,
      );
      await partial.close();
    });
  });
}

test("host tools come and go, fail as results, and time out", async ({ page, open }) => {
  await open();
  const results = await page.evaluate(async () => {
    const annotations = { readOnlyHint: true };
    const agent = await Tabkeel.create({
      tools: [
        { name: "boom", annotations, execute: () => JSON.parse("{") },
        { name: "stuck", annotations, timeout: 20, execute: () => new Promise(() => {}) },
        { name: "pay", execute: () => "paid" },
      ],
    });
    const inputSchema = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };
    const remove = await agent.addTool({ name: "double", annotations, inputSchema, execute: ({ n }) => n * 2 });
    const results = [await agent.call("double", { n: 2 }), await agent.call("double", {})];
    await remove();
    for (const name of ["double", "boom", "stuck", "pay"]) results.push(await agent.call(name));
    return results.map((result) => result.error?.code ?? result.data);
  });
  expect(results).toEqual([4, "invalid_arguments", "not_found", "failed", "timeout", "needs_approval"]);
});

test("a call that the model invents in Plan mode is refused", async ({ page, open, model }) => {
  model.reply({ calls: [{ name: "write", args: { path: "a", content: "x" } }] }, "Sorry");
  await open();
  const changes = await page.evaluate(async (model) => {
    const agent = await Tabkeel.create({ model: { ...model, apiKey: async () => "sk-test" }, mode: "plan" });
    await agent.prompt("go");
    return agent.changes.list();
  }, model.config);
  expect(changes).toEqual([]);
  expect(model.requests[0].headers.authorization).toBe("Bearer sk-test");
  expect(model.requests[0].body.tools.map((tool) => tool.function.name)).not.toContain("write");
  expect(model.requests[1].body.messages.at(-1).content).toContain('"code":"denied"');
});

test("wrong options and a CSP that is too strict say what to do", async ({ page, open, dist }) => {
  const create = (options) => expect(page.evaluate((options) => Tabkeel.create(options), options)).rejects;
  await open();
  await create({ thread: "main" }).toThrow(/thread must be "worker" or "page"/);
  await create({ workspace: 7 }).toThrow(/workspace must be/);
  await create({ tools: [{ name: "a" }] }).toThrow(/execute of the tool "a"/);
  await create({ polcy: [] }).toThrow(/polcy is not an option.*policy/);
  await open("", { "Content-Security-Policy": `script-src ${dist.url}; worker-src 'none'` });
  await create({}).toThrow(/worker-src/);
  await create({ thread: "page" }).toThrow(/Add 'wasm-unsafe-eval'/);
});

test("the ES module works, and sets no global", async ({ page, site, dist }) => {
  await page.goto(site.add("/", "<title>Module</title>"));
  const seen = await page.evaluate(async (url) => {
    const agent = await (await import(url)).create();
    return [(await agent.tools()).some((tool) => tool.name === "read"), "Tabkeel" in window];
  }, `${dist.url}/tabkeel.mjs`);
  expect(seen).toEqual([true, false]);
});
