import { expect, folderHandle, readTree, test } from "./harness/index.ts";

const codes = (page) => page.evaluate(async () => (await agent.state()).notices.map(({ code }) => code));

test("persistent storage is asked for once, at the first write, and a refusal is reported", async ({ page, open }) => {
  await open();
  const asked = await page.evaluate(async () => {
    const answers = [];
    const persist = navigator.storage.persist.bind(navigator.storage);
    navigator.storage.persist = () => answers[answers.push(persist()) - 1];
    window.agent = await Tabkeel.create();
    const { notices } = await agent.state();
    const before = answers.length;
    for (const path of ["a", "b"]) await agent.call("write", { path, content: "x" });
    return { notices, before, answers: await Promise.all(answers) };
  });
  expect(asked).toEqual({ notices: [], before: 0, answers: [false] });
  expect(await codes(page)).toEqual(["storage_evictable"]);

  await page.evaluate(async () => {
    navigator.storage.persist = async () => true;
    window.agent = await Tabkeel.create();
    for (const path of ["c", "d"]) await agent.call("write", { path, content: "x" });
  });
  expect(await codes(page)).toEqual([]);
});

test("a full quota is named, and loses nothing", async ({ page, open, site, model, tempFolder }) => {
  const folder = await tempFolder({ "a.txt": "old\n" });
  model.reply("Hello", "Hello again");
  await open();
  const start = async () =>
    page.evaluate(
      async (options) => {
        window.agent = await Tabkeel.create(options);
      },
      { model: model.config, conversation: "kept", workspace: await folderHandle(page, folder) },
    );
  const kept = () =>
    page.evaluate(async () => ({ messages: await agent.messages(), changes: await agent.changes.list() }));
  const session = await page.context().newCDPSession(page);
  const setQuota = (quotaSize?: number) =>
    session.send("Storage.overrideQuotaForOrigin", { origin: site.url, quotaSize });

  // Chromium remembers the room that it last found, so the quota is small from the start and is really filled.
  await setQuota(1 << 20);
  await start();
  await page.evaluate(() => agent.prompt("Hi").then(() => agent.call("write", { path: "a.txt", content: "new\n" })));
  const spare = await page.evaluate(() => agent.conversations.fork("kept"));
  const before = await kept();
  const failures = await page.evaluate(async () => {
    const noise = (ids) => Array.from({ length: ids }, () => crypto.randomUUID()).join("");
    const untilRefused = async (store) => {
      for (;;) await store();
    };
    const upload = await untilRefused(() => agent.assets.add(new Blob([noise(5000)]))).catch((error) => error);
    const write = await agent.call("write", { path: "a.txt", content: noise(10_000) });
    // The host page's own database takes what is left.
    const request = indexedDB.open("host");
    request.onupgradeneeded = () => request.result.createObjectStore("all", { autoIncrement: true });
    await new Promise((resolve) => request.addEventListener("success", resolve));
    for (const ids of [2000, 100]) {
      await untilRefused(() => {
        const transaction = request.result.transaction("all", "readwrite");
        transaction.objectStore("all").add(noise(ids));
        return new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
      }).catch(() => {});
    }
    const sent = await Promise.allSettled([agent.prompt(noise(1000))]);
    sent.push(...(await Promise.allSettled([agent.steer(noise(1000))])));
    return [upload, write.error, ...sent.map(({ reason, value }) => reason ?? value.error)].map(
      (error) => error?.message,
    );
  });
  expect(failures).toEqual(Array(4).fill(expect.stringContaining("quota is full")));
  expect(model.requests).toHaveLength(1);

  // What was stored can be read, exported and deleted while the quota is still full.
  await page.reload();
  await start();
  expect(await kept()).toEqual(before);
  expect(await page.evaluate(async () => (await agent.conversations.export("kept")).text())).toContain("Hello");
  await page.evaluate(({ id }) => agent.conversations.delete(id), spare);
  expect(await page.evaluate(() => agent.conversations.list())).toMatchObject([{ id: "kept" }]);
  expect(await readTree(folder)).toEqual({ "a.txt": "old\n" });

  await setQuota();
  expect(await page.evaluate(() => agent.prompt("Again"))).toMatchObject({ text: "Hello again" });
  expect(await page.evaluate(() => agent.changes.accept())).toMatchObject({ applied: ["a.txt"] });
  expect(await readTree(folder)).toEqual({ "a.txt": "new\n" });
});
