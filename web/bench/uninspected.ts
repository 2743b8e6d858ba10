// A Chromium that no DevTools client is attached to. Playwright has the browser copy every request to it,
// which takes longer than a loopback request itself.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { rm } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { chromiumPath, loopbackOnly, newProfile } from "../e2e/harness/browser.ts";
import type { Site } from "../e2e/harness/servers.ts";

export interface UninspectedPage {
  /** Runs a function in the page, and gives its result by way of JSON. */
  evaluate<Result>(run: () => Result): Promise<Awaited<Result>>;
  [Symbol.asyncDispose](): Promise<void>;
}

/** Runs in the page. Each request delivers an outcome, and is answered with the next job. */
async function work(): Promise<void> {
  for (let outcome = {}; ; ) {
    const job = await (await fetch("/job", { method: "POST", body: JSON.stringify(outcome) })).text();
    outcome = await new Function(`return (async () => (${job})())()`)().then(
      (result: unknown) => ({ result }),
      (thrown: unknown) => ({ error: String(thrown) }),
    );
  }
}

/** Opens a page of site that holds html. */
export async function openUninspected(site: Site, html: string): Promise<UninspectedPage> {
  const page = new EventEmitter();
  site.route("/job", async (request, response) => page.emit("idle", response, await json(request)));
  const url = site.add("/", `${html}<script>(${work})()</script>`);
  const profile = await newProfile();
  const quiet = ["--no-first-run", "--disable-background-networking", "--disable-component-update"];
  // With a debugging pipe, even a silent one, a headless browser stays open.
  const flags = ["--headless", "--no-sandbox", "--remote-debugging-pipe", `--user-data-dir=${profile}`];
  const browser = spawn(chromiumPath(), [...flags, ...quiet, ...loopbackOnly, url], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  let [waiting] = await once(page, "idle");
  return {
    async evaluate(run) {
      waiting.end(String(run));
      const [next, { result, error }] = await once(page, "idle");
      waiting = next;
      if (error) throw new Error(error);
      return result;
    },
    async [Symbol.asyncDispose]() {
      browser.kill();
      await once(browser, "exit");
      await rm(profile, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
