import { readFileSync } from "node:fs";
import { expect, test } from "./harness/index.ts";

const built = (name: string): Buffer => readFileSync(new URL(`../../dist/${name}`, import.meta.url));
const stampIn = (name: string): string =>
  built(name)
    .toString("latin1")
    .match(/v-[\da-f]{12}/g)
    ?.at(-1) ?? "";
const other = "v-000000000000";
const restamped = (name: string, stamp: string): Buffer =>
  Buffer.from(built(name).toString("latin1").replaceAll(stamp, other), "latin1");

for (const [name, thread] of [
  ["tabkeel.js", "worker"],
  ["client.js", "worker"],
  ["worker.js", "worker"],
  ["thread.js", "page"],
  ["tabkeel.wasm", "worker"],
]) {
  test(`${name} of another build is refused by name`, async ({ page, open, dist }) => {
    const own = stampIn(name.endsWith(".wasm") ? name : "client.js");
    dist.add(`/${name}`, restamped(name, own));
    await open();
    const { code, message } = await page.evaluate(
      (thread) => Tabkeel.create({ thread }).catch(({ code, message }) => ({ code, message })),
      thread,
    );
    expect(code).toBe("unavailable");
    for (const part of [own, other, "Reload the page."]) expect(message).toContain(part);
  });
}

test("a module that is first loaded after a deployment is refused by name", async ({ page, open, dist }) => {
  await open();
  await page.evaluate(async () => {
    window.agent = await Tabkeel.create({ toolsets: ["code"], policy: [{ action: "allow" }] });
  });
  dist.add("/code-runtime.js", restamped("code-runtime.js", stampIn("client.js")));
  const { error } = await page.evaluate(() => agent.call("run_js", { code: "1" }));
  expect(error).toMatchObject({
    code: "unavailable",
    message: `code-runtime.js is of build ${other}, and cannot work with build ${stampIn("client.js")}.`,
    hint: expect.stringContaining("Reload the page."),
  });
});
