// The loop at ten times the usual size. Nothing may grow faster than the job.
import { expect, test } from "../e2e/harness/index.ts";
import { openInstant } from "../e2e/harness/instant.ts";
import { ms, report } from "./budgets.ts";
import { median } from "./compare.ts";
import { wasmMemory } from "./runtime.ts";

const mib = (size: number) => `${Math.round(size)} MiB`;

/** Runs measure three times at each size, and reports each of its figures. One named "memory" is in MiB. */
async function tenfold(unit: string, usual: number, measure: (size: number) => Promise<Record<string, number>>) {
  const [small, large] = [[], []];
  for (let round = 0; round < 3; round++) {
    small.push(await measure(usual));
    large.push(await measure(usual * 10));
  }
  for (const name of Object.keys(small[0])) {
    const [before, after] = [small, large].map((runs) => median(runs.map((run) => run[name])));
    const show = name === "memory" ? mib : ms;
    report({
      ...{ what: `${(usual * 10).toLocaleString("en")} ${unit}: ${name}`, budget: "≤ 10×", figure: show(after) },
      ...{ peer: `${show(before)}, at ${usual}`, ratio: after / before, held: after / before <= 10 },
    });
  }
}

/** Measures the page's one agent, and closes it. */
async function memoryAtClose(page): Promise<number> {
  const memory = await wasmMemory(page);
  await page.evaluate(() => agent.close());
  await expect.poll(() => page.workers()).toEqual([]);
  return memory;
}

test("a conversation of 5,000 messages", async ({ page }) => {
  const site = await openInstant(page);
  site.script(2);
  // A real exchange of four messages is repeated to the size, in a window that holds it all.
  const stored = await page.evaluate(async () => {
    options.model.contextWindow = 10_000_000;
    const agent = await Tabkeel.create(options);
    await agent.prompt("Check an order.");
    const exported = JSON.parse(await (await agent.conversations.export((await agent.state()).conversation.id)).text());
    const stored = {};
    for (const size of [500, 5000]) {
      const copy = (n) => exported.messages.map((message) => ({ ...message, id: `${message.id}${n}` }));
      const messages = Array.from({ length: size / 4 }, (_, n) => copy(n)).flat();
      const text = JSON.stringify({ ...exported, messages });
      let seen = 0;
      const file = new Blob([text.replaceAll('"call_1"', () => `"old_${seen++ >> 1}"`)]);
      stored[size] = (await agent.conversations.import(file)).id;
    }
    await agent.close();
    return stored;
  });
  await tenfold("messages", 500, async (size) => {
    site.script(10);
    const { count, text, ...times } = await page.evaluate(async (conversation) => {
      const start = performance.now();
      window.agent = await Tabkeel.create({ ...options, conversation });
      const { length: count } = await agent.messages();
      const opened = performance.now();
      const { text } = await agent.prompt("Check more.");
      return { count, text, "open and list": opened - start, "ten more turns": performance.now() - opened };
    }, stored[size]);
    expect(count).toBeGreaterThanOrEqual(size);
    expect(text).toBe("Done.");
    return { ...times, memory: await memoryAtClose(page) };
  });
  await site.close();
});

test("5,000 outside tools", async ({ page }) => {
  const site = await openInstant(page);
  await tenfold("outside tools", 500, async (size) => {
    site.script(20);
    const { found, failed, ...times } = await page.evaluate(async (size) => {
      const [lookup] = options.tools;
      const more = Array.from({ length: size - 1 }, (_, n) => ({
        ...{ ...lookup, name: `stock_${n}` },
        description: `Counts the stock of warehouse${n} by shelf and by supplier.`,
      }));
      const start = performance.now();
      window.agent = await Tabkeel.create({ ...options, tools: [lookup, ...more] });
      const created = performance.now();
      const { data } = await agent.call("tool_search", { query: "stock of warehouse321" });
      const searched = performance.now();
      await agent.prompt("Check the orders.");
      const times = {
        create: created - start,
        tool_search: searched - created,
        "20 turns": performance.now() - searched,
      };
      return { ...times, found: data.tools[0].name, failed: (await agent.messages()).filter(({ isError }) => isError) };
    }, size);
    expect({ found, failed }).toEqual({ found: "stock_321", failed: [] });
    return { ...times, memory: await memoryAtClose(page) };
  });
  await site.close();
});

/** In the Worker, keeps each js.Func that Go makes from now on. */
function keepFuncs() {
  const { apply } = Reflect;
  self.funcs = [];
  Reflect.apply = (target, receiver, args) => {
    const result = apply(target, receiver, args);
    if (target.name === "_makeFuncWrapper") funcs.push(result);
    return result;
  };
}

/** Calls each of them. Go answers one that was released with an error on the console. */
function countFuncs() {
  const made = funcs.splice(0);
  let released = 0;
  console.error = (message) => (released += message === "call to released function");
  for (const func of made) func({});
  return { made: made.length, live: made.length - released };
}

test("a run of 2,000 turns leaks nothing", async ({ page }) => {
  const site = await openInstant(page);
  await page.evaluate(async () => {
    // A usual window, so that the run compacts many times.
    options.model.contextWindow = 32_000;
    window.agent = await Tabkeel.create({ ...options, conversation: "long" });
    window.compactions = 0;
    agent.on("compaction", () => compactions++);
  });
  await page.workers()[0].evaluate(keepFuncs);
  /** A conversation is held in memory, so it is deleted after each run: what then still grows is a leak. */
  const run = async (turns: number) => {
    site.script(turns);
    const { time, messages } = await page.evaluate(async () => {
      const start = performance.now();
      await agent.prompt("Check the orders.");
      const time = performance.now() - start;
      const [{ messages }] = await agent.conversations.list();
      await agent.conversations.delete("long");
      return { time, messages };
    });
    expect(messages).toBe(turns * 2);
    return { time, memory: await wasmMemory(page) };
  };
  const [usual, first, second] = [await run(200), await run(2000), await run(2000)];
  expect(await page.evaluate(() => compactions)).toBeGreaterThan(20);
  const { made, live } = await page.workers()[0].evaluate(countFuncs);
  expect(made).toBeGreaterThan(4200);
  const workers = page.workers().length;
  await memoryAtClose(page);
  const [perTurn, usualPerTurn] = [second.time / 2000, usual.time / 200];
  report({
    ...{ what: "2,000 turns: time", budget: "≤ 10×", figure: ms(second.time), peer: `${ms(usual.time)}, at 200` },
    ...{ ratio: (10 * perTurn) / usualPerTurn, held: perTurn <= usualPerTurn },
  });
  report({
    ...{ what: "2,000 turns: memory after a second such run", budget: "≤ 1.1×", figure: mib(second.memory) },
    ...{ peer: `${mib(first.memory)}, after the first`, ratio: second.memory / first.memory },
    held: second.memory <= first.memory * 1.1,
  });
  report({
    ...{ what: "2,000 turns: `js.Func`s and Workers left", budget: "0" },
    ...{ figure: `${live} of ${made.toLocaleString("en")}; ${workers - 1}`, held: live === 0 && workers === 1 },
  });
  await site.close();
});
