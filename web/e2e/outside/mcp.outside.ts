import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { expect, test } from "../harness/index.ts";
import { startAgent } from "../harness/mcp.ts";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** The 2025 reference server. Its environment is empty, since one of its tools prints that. */
async function startEverything(port = 0) {
  const script = path("node_modules/@modelcontextprotocol/server-everything/dist/transports/streamableHttp.js");
  const child = fork(script, [String(port)], {
    env: {},
    execArgv: ["--import", new URL("./loopback.mjs", import.meta.url).href],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const exited = once(child, "exit");
  const [bound] = await once(child, "message");
  const close = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  return { origin: `http://${bound.address}:${bound.port}`, port: bound.port, close };
}

test("the official 2025-11-25 server works, also after it restarts", async ({ page, open }) => {
  let server = await startEverything();
  try {
    expect(server.origin).toContain("127.0.0.1");
    await open();
    const options = { thread: "page", mcp: [{ name: "everything", url: `${server.origin}/mcp` }] };
    const answers = { "legal name": "Ada", "favorite integer": "7", "favorite hero": "Wonder Woman" };
    const { call, labels, problems, updates } = await startAgent(page, options, answers);
    await expect.poll(labels).toContain("trigger-elicitation-request");
    expect(await labels()).not.toContain("trigger-sampling-request");
    expect(await problems("everything")()).toBe("");

    expect(await call("get-tiny-image")).toMatchObject({ data: { images: [{ mimeType: "image/png" }] } });
    expect(await call("trigger-long-running-operation", { duration: 0.2, steps: 2 })).toMatchObject({ ok: true });
    expect(await updates()).toEqual([1, 2].map((progress) => ({ progress, total: 2 })));
    const { data } = await call("trigger-elicitation-request");
    for (const part of ['"name": "Ada"', '"integer": 7', '"hero-3"']) expect(data.text).toContain(part);

    await server.close();
    await expect.poll(problems("everything")).toContain("cannot be reached");
    expect(await call("ls")).toMatchObject({ ok: true });
    server = await startEverything(server.port);
    expect(await call("echo", { message: "again" })).toMatchObject({ data: { text: "Echo: again" } });
    await expect.poll(problems("everything")).toBe("");
    await page.evaluate(() => window.agent.close());
  } finally {
    await server.close();
  }
});
