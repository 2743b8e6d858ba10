import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { fileURLToPath } from "node:url";
import { test as base, expect, hold } from "./harness/index.ts";

const key = "gsk-made-up-0123456789abcdef";
const program = fileURLToPath(new URL("../../bin/tabkeel", import.meta.url));

const test = base.extend<{ served: { url: string; address: string; printed(): string; sent(): string } }>({
  // Runs bin/tabkeel behind a tap that records every byte that it sends to the browser.
  served: async ({ model }, use) => {
    // Nothing is inherited, so no real key or address can be used.
    const env = { GROQ_API_KEY: key, GROQ_BASE_URL: model.config.baseURL, TABKEEL_MODEL: "scripted" };
    const child = spawn(program, ["serve", "-port", "0"], { env });
    let printed = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (printed += text));
    const connections: Buffer[][] = [];
    const tap = createServer((browser) => {
      const server = connect(Number(printed.match(/127\.0\.0\.1:(\d+)/)?.[1]), "127.0.0.1");
      const chunks: Buffer[] = [];
      connections.push(chunks);
      server.on("data", (chunk) => chunks.push(chunk)).on("error", () => browser.destroy());
      browser.on("error", () => server.destroy());
      browser.pipe(server).pipe(browser);
    }).listen(0, "127.0.0.1");
    try {
      await Promise.all([once(child, "spawn"), once(tap, "listening")]);
      await expect.poll(() => printed).toContain("Ctrl+C");
      const url = `http://127.0.0.1:${(tap.address() as AddressInfo).port}`;
      await use({
        url,
        address: url + printed.match(/127\.0\.0\.1:\d+(\S+)/)?.[1],
        printed: () => printed,
        sent: () => Buffer.concat(connections.flat()).toString("latin1"),
      });
    } finally {
      tap.close();
      child.kill();
    }
  },
});

test("with a key in the environment the page needs no set-up, and never gets the key", async ({
  page,
  model,
  served,
}) => {
  const { until, release } = hold();
  model.reply(
    { text: "Hello through the relay.", until, headers: { "X-Request-Id": key, "Set-Cookie": `key=${key}` } },
    { status: 401, text: `Incorrect key: ${key}` },
  );
  // An earlier test may have had this port, and saved a model under it.
  const session = await page.context().newCDPSession(page);
  await session.send("Storage.clearDataForOrigin", { origin: served.url, storageTypes: "all" });
  await page.goto(`${served.url}/examples/panel/`);
  await page.getByRole("tab", { name: "Settings" }).click();
  await expect(page.getByText("open the whole address that it printed")).toBeVisible();
  const unasked = await fetch(`${served.url}/relay/groq/chat/completions`, { method: "POST", body: "{}" });
  expect(unasked.status).toBe(403);

  await page.goto(served.address);
  await page.waitForURL(`${served.url}/ide/`);
  await page.goto(`${served.url}/examples/panel/`);
  await page.evaluate(() => cookieStore.set("login", "private"));
  const box = page.getByRole("textbox", { name: "Message" });
  await box.fill("Hello");
  await box.press("Enter");
  // The upstream's stream is still open, so nothing buffers it.
  await expect(page.getByRole("log")).toContainText("Hello through the relay.");
  release();
  const [{ path, headers, body }] = model.requests;
  expect([path, body.model, headers.authorization]).toEqual(["/v1/chat/completions", "scripted", `Bearer ${key}`]);
  expect(headers.cookie).toBeUndefined();

  await expect(page.getByRole("button", { name: "Stop", exact: true })).toBeHidden();
  await box.fill("Again");
  await box.press("Enter");
  await expect(page.getByRole("alert")).toContainText("GROQ_API_KEY");

  expect(served.sent().includes("Incorrect key: [redacted]")).toBe(true);
  expect(served.sent().includes(key)).toBe(false);
  expect(served.sent().includes(served.address.split("=")[1])).toBe(false);
  expect(served.printed()).toContain("Relaying /relay/groq to Groq");
  expect(served.printed()).not.toContain(key);
});

test("a page of another origin cannot use the relay, even without reading the answer", async ({
  page,
  open,
  model,
  served,
}) => {
  await open();
  const outcomes = await page.evaluate(async (relay) => {
    const reply = `${relay}/groq/chat/completions`;
    const results = await Promise.allSettled([
      fetch(relay),
      fetch(`${relay}/groq/models`, { mode: "no-cors" }),
      fetch(reply, { method: "POST", body: "{}", mode: "no-cors" }),
      fetch(reply, { method: "POST", body: "{}", headers: { "Content-Type": "application/json" } }),
    ]);
    return results.map((result) => result.status);
  }, `${served.url}/relay`);
  expect(outcomes).toEqual(Array(4).fill("rejected"));
  expect(served.sent().match(/"code":"foreign_origin"/g)).toHaveLength(4);
  expect(model.requests).toEqual([]);
});
