import { expect, test } from "./harness/index.ts";

/** Sends the runtime a frame that it cannot split. That is a real panic in Go. */
async function panic(page) {
  const answer = await page.evaluate(() => {
    runtimePort.postMessage("call");
    return new Promise((resolve) => {
      runtimePort.addEventListener("message", ({ data }) => /^fatal /.test(data) && resolve(data));
    });
  });
  expect(answer).toMatch(/^fatal 0 {2}\{"code":"unavailable"/);
}

/** Throws through Go's frames, as a trap does. */
const trap = (page) =>
  page
    .workers()
    .at(-1)
    .evaluate(() => {
      Reflect.get = () => {
        throw new RangeError("Maximum call stack size exceeded");
      };
    })
    .then(() => page.evaluate(() => void agent.state().catch(() => {})));

const vanish = (page) => page.evaluate(() => lastWorker.terminate());

test("when the runtime dies, pending calls reject and the conversation can be reopened", async ({
  page,
  open,
  model,
}) => {
  await open();
  await page.evaluate(() => {
    const { postMessage } = MessagePort.prototype;
    MessagePort.prototype.postMessage = function (frame, ...rest) {
      if (/^call 1 create /.test(frame)) window.runtimePort = this;
      postMessage.call(this, frame, ...rest);
    };
    window.Worker = class extends Worker {
      constructor(...args) {
        super(...args);
        window.lastWorker = this;
      }
    };
  });
  for (const [conversation, thread, kill, cause] of [
    ["panic", "worker", panic, "it panicked"],
    ["panic on the page", "page", panic, "it panicked"],
    ["trap", "worker", trap, "Maximum call stack"],
    ["gone", "worker", vanish, "ended from outside"],
  ]) {
    model.reply({ calls: [{ name: "pay" }] }, "I will check.");
    const options = { model: model.config, conversation, thread };
    await page.evaluate(async (options) => {
      const { promise: called, resolve } = Promise.withResolvers();
      const execute = () => new Promise(() => resolve());
      window.agent = await Tabkeel.create({ ...options, approve: () => true, tools: [{ name: "pay", execute }] });
      window.pending = agent.prompt("Pay").catch(({ code, message }) => ({ code, message }));
      await called;
    }, options);
    await kill(page);
    const failure = { code: "unavailable", message: expect.stringMatching(`${cause}.*Create the agent again`) };
    expect(await page.evaluate(() => pending), conversation).toEqual(failure);
    expect(await page.evaluate(() => agent.state().catch(({ code }) => code))).toBe("unavailable");

    // The dead agent is not closed first: its lock on the conversation must be gone without that.
    const result = await page.evaluate(async (options) => {
      const reopened = await Tabkeel.create(options);
      return reopened.resume().finally(() => reopened.close());
    }, options);
    expect(result, conversation).toMatchObject({ stop: "done", text: "I will check." });
    expect(JSON.stringify(model.requests.at(-1).body.messages)).toMatch(/Pay.*interrupted/);
    await expect.poll(() => page.workers()).toEqual([]);
  }
});
