import { expect, test } from "./harness/index.ts";

/** Gives the page `run(script, input)`: the first thing that the script posts in a sandbox. */
const prepare = (page, dist) =>
  page.evaluate(async (base) => {
    const { startSandbox } = await import(`${base}/sandbox.js`);
    window.run = (script, input, options) => {
      window.sandbox = startSandbox({ base, script, input, ...options });
      const said = new Promise((resolve) => sandbox.port.addEventListener("message", ({ data }) => resolve(data)));
      sandbox.port.start();
      return Promise.race([said, sandbox.ended]);
    };
  }, dist.url);

const requester = `export default async (port, url) => {
  const settled = (target) => new Promise((done) => { target.onerror = target.onload = target.onmessage = done; });
  const nested = "fetch('" + url + "/nested').finally(() => postMessage(0))";
  const routes = [
    () => fetch(url + "/fetch", { mode: "no-cors" }),
    () => { const request = new XMLHttpRequest(); request.open("GET", url + "/xhr"); request.send(); return settled(request); },
    () => settled(new WebSocket(url.replace("http", "ws") + "/socket")),
    () => settled(new EventSource(url + "/events")),
    () => import(url + "/import"),
    () => new FontFace("f", "url(" + url + "/font)").load(),
    () => settled(new Worker("data:text/javascript," + encodeURIComponent(nested))),
    () => settled(new Worker("data:text/javascript," + encodeURIComponent("importScripts('" + url + "/scripts')"))
      ).then((event) => event.preventDefault()),
  ];
  await Promise.allSettled(routes.map(async (route) => route()));
  port.postMessage("done");
}`;

test("sandboxed code reaches no server, storage or DOM", async ({ page, open, site, dist }) => {
  await open();
  await prepare(page, dist);
  const reached = (prefix) => new Set(site.requests.filter((path) => path.startsWith(prefix)));
  expect(await page.evaluate(([script, url]) => run(script, url), [requester, `${site.url}/inside`])).toBe("done");
  // The control: the same code in an ordinary Worker.
  await page.evaluate(
    ([script, url]) => {
      const source = `${script.replace("export default", "const main =")}; main(self, "${url}")`;
      const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
      return new Promise((done) => worker.addEventListener("message", () => done()));
    },
    [requester, `${site.url}/control`],
  );
  expect(reached("/control").size).toBe(8);
  expect([...reached("/inside")]).toEqual([]);

  const survey = `export default async (port, bytes) => {
    const works = async (use) => { try { await use(); return true; } catch { return false; } };
    port.postMessage({
      origin,
      has: ["document", "localStorage", "parent", "RTCPeerConnection", "Tabkeel"].filter((name) => name in self),
      indexedDB: await works(() => indexedDB.open("a")),
      files: await works(() => navigator.storage.getDirectory()),
      caches: await works(() => caches.keys()),
      evaluated: eval("6 * 7"),
      wasm: await works(() => WebAssembly.instantiate(bytes)),
      blob: await works(() => import(URL.createObjectURL(new Blob([""], { type: "text/javascript" })))),
    });
    for (;;);
  }`;
  const found = await page.evaluate((script) => {
    sandbox.stop();
    const bytes = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]).buffer;
    // Larger than a URL may be.
    return run(`${script} // ${"x".repeat(3 << 20)}`, bytes, { transfer: [bytes] });
  }, survey);
  const refused = { indexedDB: false, files: false, caches: false };
  expect(found).toEqual({ origin: "null", has: [], ...refused, evaluated: 42, wasm: true, blob: true });
  await page.evaluate(() => document.querySelector("iframe[data-tabkeel-private]").remove());
  await expect(page.evaluate(() => sandbox.ended)).rejects.toThrow(/removed the sandbox's frame/);
  await expect(page.evaluate(() => run("not a script"))).rejects.toThrow(/SyntaxError/);
  await expect(page.locator("iframe")).toHaveCount(0);
});

test("the sandbox starts on an isolated page, and says so when its file is missing", async ({
  page,
  open,
  site,
  dist,
}) => {
  await open("", { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "credentialless" });
  dist.add("/sandbox.html", await (await fetch(`${dist.url}/sandbox.html`)).text(), {
    "Cross-Origin-Resource-Policy": "cross-origin",
  });
  await prepare(page, dist);
  expect(await page.evaluate(() => crossOriginIsolated && run("export default (port) => port.postMessage(1)"))).toBe(1);

  // Outside a sandboxed frame the page would lend its origin, so there it takes no script.
  const answered = await page.evaluate(async (url) => {
    const frame = Object.assign(document.createElement("iframe"), { src: url, credentialless: true });
    await new Promise((loaded) => document.body.appendChild(frame).addEventListener("load", loaded));
    const [status, talk] = [new MessageChannel(), new MessageChannel()];
    window.answers = [];
    status.port1.onmessage = ({ data }) => answers.push(data);
    frame.contentWindow.postMessage({ script: "", transfer: [] }, "*", [status.port2, talk.port2]);
    await run("export default (port) => port.postMessage(1)");
    return answers;
  }, `${dist.url}/sandbox.html`);
  expect(answered).toEqual([]);

  await page.evaluate(() => {
    const wait = setTimeout;
    window.setTimeout = (task, delay) => wait(task, delay / 100);
  });
  await expect(page.evaluate((base) => run("", 0, { base }), site.url)).rejects.toThrow(/did not start/);
});
