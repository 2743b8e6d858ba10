import { expect, test } from "../e2e/harness/index.ts";
import { instantPage, openInstant, startInstant } from "../e2e/harness/instant.ts";
import { ms, report } from "./budgets.ts";
import { compare } from "./compare.ts";
import { bundlePi, piName } from "./pi.ts";
import { openUninspected } from "./uninspected.ts";

test("a run of 200 turns", async () => {
  const site = await startInstant();
  await using page = await openUninspected(
    site,
    `${instantPage}<script src="${site.add("/pi.js", bundlePi("pi"))}"></script>`,
  );
  // pi has no tools of its own, so it is given the same definitions to send.
  await page.evaluate(async () => {
    const agent = await Tabkeel.create(options);
    window.piOptions = { ...options, tools: (await agent.tools()).map((tool) => ({ ...options.tools[0], ...tool })) };
    await agent.close();
    window.runPi = async (agent) => {
      const start = performance.now();
      await agent.prompt("Check the orders.");
      const ms = performance.now() - start;
      const said = agent.state.messages.filter(({ role, isError }) => role !== "system" && !isError);
      return { ms, answer: { messages: said.length, text: said.at(-1).content[0]?.text } };
    };
  });
  const scripted = (run) => () => {
    site.script(200);
    return page.evaluate(run);
  };
  const [own, , peer] = await compare({
    expected: { messages: 400, text: "Done." },
    contenders: {
      Tabkeel: scripted(async () => {
        const agent = await Tabkeel.create(options);
        const start = performance.now();
        const { text } = await agent.prompt("Check the orders.");
        const ms = performance.now() - start;
        const [{ messages }] = await agent.conversations.list();
        await agent.close();
        return { ms, answer: { messages, text } };
      }),
      [piName]: scripted(() => runPi(pi.create(piOptions))),
      [`${piName}, saving each message`]: scripted(async () => runPi(await pi.saving(pi.create(piOptions)))),
    },
  });
  report({
    ...{ what: "A 200-turn run", budget: "≤ 1.3×", figure: ms(own), peer: `${ms(peer)}, pi saving each message` },
    ...{ ratio: own / peer, held: own / peer <= 1.3 },
  });
  await site.close();
});

test("the share of a request that the next repeats", async ({ page }) => {
  const site = await openInstant(page);
  await page.addScriptTag({ content: bundlePi("pi") });
  /** The least share, over 50 turns, of the tools and messages with which the next request begins. */
  const least = async (run) => {
    const sent: string[] = [];
    site.script(50, (body) => {
      const { tools, messages } = JSON.parse(body.toString());
      sent.push([tools, ...messages].map((part) => JSON.stringify(part)).join());
    });
    await page.evaluate(run);
    expect(sent).toHaveLength(50);
    const share = (before: string, after: string) => {
      let same = 0;
      while (same < before.length && before[same] === after[same]) same++;
      return same / before.length;
    };
    return Math.min(...sent.slice(1).map((after, i) => share(sent[i], after)));
  };
  const own = await least(async () => (await Tabkeel.create(options)).prompt("Check."));
  const peer = await least(() => pi.create(options).prompt("Check."));
  const percent = (share: number) => `${Math.floor(share * 1000) / 10}%`;
  report({
    ...{ what: "Share of a request that the next repeats", budget: "100%", figure: percent(own) },
    ...{ peer: `${percent(peer)}, pi`, held: own === 1 },
  });
  await site.close();
});
