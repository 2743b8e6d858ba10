// The servers that tasks run on. They last for the whole run, since their origins reach the model's prompt.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { distFolder, type Site, startSite } from "../e2e/harness/servers.ts";
import { type Forwarder, startForwarder } from "./forwarder.ts";
import type { Settings } from "./settings.ts";

export interface Stage {
  settings: Settings;
  /** The built files, and the page that the agent runs in. */
  app: Site;
  /** The pages to research. */
  web: Site;
  forwarder: Forwarder;
  close(): Promise<void>;
}

export async function startStage(settings: Settings): Promise<Stage> {
  const [app, web] = [await startSite(distFolder), await startSite()];
  const forwarder = await startForwarder(settings.baseURL, settings.key, app.url);
  for (const name of ["index", "request", "sign"]) {
    const path = `/examples/office/${name}.html`;
    const html = await readFile(join(distFolder, path), "utf8");
    // The trial's agent takes the panel's place. Only a person can give the password, so it is there already.
    app.add(path, html.replace(/<tabkeel-agent.*/, "").replace('name="password"', '$& value="tide-table"'));
  }
  const close = async (): Promise<void> => {
    await Promise.all([app.close(), web.close(), forwarder.close()]);
  };
  return { settings, app, web, forwarder, close };
}
