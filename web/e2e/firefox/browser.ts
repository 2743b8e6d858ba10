// The harness's fixtures, and a tab of an installed Firefox. Playwright cannot drive that, so Puppeteer does.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { launch, type Page } from "puppeteer-core";
import { test as base, listen } from "../harness/index.ts";

function firefoxPath(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["firefox-esr", "firefox"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = (process.env.FIREFOX ? [process.env.FIREFOX] : onPath).find((path) => existsSync(path));
  if (!found) throw new Error("Firefox was not found. Install it (Debian: firefox-esr), or set FIREFOX to its path.");
  return found;
}

/** Firefox's own traffic is off. What is left resolves no name and ends at a proxy that hangs up. */
function loopbackOnly(proxyPort: number) {
  return {
    "app.normandy.enabled": false,
    "app.update.disabledForTesting": true,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": false,
    "browser.safebrowsing.malware.enabled": false,
    "browser.safebrowsing.phishing.enabled": false,
    "datareporting.healthreport.uploadEnabled": false,
    "datareporting.policy.dataSubmissionEnabled": false,
    "dom.push.connection.enabled": false,
    "extensions.update.enabled": false,
    "media.gmp-manager.updateEnabled": false,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "network.dns.disabled": true,
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": proxyPort,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": proxyPort,
    "network.proxy.type": 1,
    "network.trr.mode": 5,
    "toolkit.telemetry.enabled": false,
  };
}

export const test = base.extend<{ tab: Page; downloads: string }>({
  downloads: async ({ tempFolder }, use) => use(await tempFolder()),
  tab: async ({ downloads }, use, info) => {
    const executablePath = firefoxPath();
    const proxy = await listen((_, response) => response.destroy());
    const browser = await launch({
      browser: "firefox",
      executablePath,
      defaultViewport: { width: 1400, height: 860 },
      extraPrefsFirefox: {
        ...loopbackOnly(Number(new URL(proxy.url).port)),
        "browser.download.alwaysOpenPanel": false,
        "browser.download.dir": downloads,
        "browser.download.folderList": 2,
      },
    });
    const tab = await browser.newPage();
    await use(tab);
    await tab.screenshot({ path: info.outputPath("end.png") }).finally(() => browser.close());
    await proxy.close();
  },
});
