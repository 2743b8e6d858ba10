import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { type BrowserContext, chromium } from "@playwright/test";

/** The flag that turns on Chromium's own `document.modelContext`. */
export const webMCP = "--enable-features=WebMCP";

// This list replaces Playwright's, so it repeats the entries that pages can notice.
const unusedFeatures = [
  ...["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades", "PaintHolding"],
  ...["HttpsFirstBalancedModeAutoEnable", "ThirdPartyStoragePartitioning", "AvoidCorsURLLoaderRestartOnRedirect"],
  ...["AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"],
  ...["InitialWebUI", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess", "WebUIReloadButton"],
  ...["WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "WebUIOmniboxPopup"],
];

/** For pages that live a few seconds: no optimised wasm, spare process or toolbar page is prepared. Not for timing. */
export const shortLived = ["--js-flags=--liftoff-only", `--disable-features=${unusedFeatures.join()}`];

/** Finds Chromium: the CHROMIUM setting, then PATH, then the copy that Playwright installs. */
export function chromiumPath(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["chromium", "chromium-browser"].flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM || (onPath.find((path) => existsSync(path)) ?? chromium.executablePath());
}

export interface Browser {
  context: BrowserContext;
  close(): Promise<void>;
}

/** The flags of every browser that a test starts. */
export const loopbackOnly = [
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
  "--no-proxy-server",
  "--disable-gpu",
  "--disable-quic",
];

/** Makes a profile in which dropped folders are writable. */
export async function newProfile(): Promise<string> {
  const profile = await mkdtemp(join(tmpdir(), "tabkeel-profile-"));
  // A headless browser cannot show the permission prompt, so the profile answers it beforehand.
  const granted = { file_system_write_guard: 1, file_system_read_guard: 1 };
  await mkdir(join(profile, "Default"));
  await writeFile(
    join(profile, "Default", "Preferences"),
    JSON.stringify({ profile: { default_content_setting_values: granted } }),
  );
  return profile;
}

/** Starts a Chromium that reaches only loopback, on a new profile. */
export async function launchBrowser(flags: string[] = []): Promise<Browser> {
  const profile = await newProfile();
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: chromiumPath(),
    ignoreDefaultArgs: ["--disable-extensions"],
    args: [...loopbackOnly, ...flags],
  });
  return {
    context,
    async close() {
      await context.close();
      await rm(profile, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
