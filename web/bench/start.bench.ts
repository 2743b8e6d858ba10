import { test } from "../e2e/harness/index.ts";
import { openInstant } from "../e2e/harness/instant.ts";
import { distFolder, startSite } from "../e2e/harness/servers.ts";
import { ms, report } from "./budgets.ts";
import { compare } from "./compare.ts";
import { bundlePi, piName } from "./pi.ts";
import { wasmMemory } from "./runtime.ts";

test("script to ready, cold", async ({ context }) => {
  const peers = { "/pi-whole.js": bundlePi("pi-whole"), "/pi.js": bundlePi("pi") };
  // A new origin in a new tab has nothing cached, compiled or stored.
  const cold = (script: string, global: string) => async () => {
    const site = await startSite(distFolder);
    for (const [path, source] of Object.entries(peers)) site.add(path, source);
    const page = await context.newPage();
    await page.goto(site.add("/", '<!doctype html><meta charset="utf-8">'));
    const sample = await page.evaluate(
      async ([src, global]) => {
        const start = performance.now();
        await new Promise((onload) =>
          document.head.append(Object.assign(document.createElement("script"), { src, onload })),
        );
        const agent = await window[global].create({ model: { api: "openai-chat", baseURL: origin, id: "any" } });
        return { ms: performance.now() - start, answer: typeof agent.prompt };
      },
      [script, global],
    );
    await page.close();
    await site.close();
    return sample;
  };
  const [own, whole, least] = await compare({
    expected: "function",
    contenders: {
      Tabkeel: cold("/tabkeel.js", "Tabkeel"),
      [`${piName}, four protocols`]: cold("/pi-whole.js", "pi"),
      [`${piName}, one protocol`]: cold("/pi.js", "pi"),
    },
  });
  for (const [peer, name] of [
    [whole, "pi whole, with the same four protocols"],
    [least, "pi cut down to one protocol"],
  ]) {
    report({
      ...{ what: "Script to ready, cold", budget: "≤ 2.5×", figure: ms(own), peer: `${ms(peer)}, ${name}` },
      ...{ ratio: own / peer, held: own / peer <= 2.5 },
    });
  }
});

test("wasm memory of an idle agent", async ({ page }) => {
  const site = await openInstant(page);
  site.script(2);
  await page.evaluate(async () => (await Tabkeel.create(options)).prompt("Check an order."));
  const memory = await wasmMemory(page);
  const what = "Idle wasm memory, after one prompt with a call";
  report({ what, budget: "≤ 24 MiB", figure: `${memory.toFixed(1)} MiB`, held: memory <= 24 });
  await site.close();
});
