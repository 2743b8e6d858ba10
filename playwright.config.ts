import { defineConfig } from "@playwright/test";
import { shortLived } from "./web/e2e/harness/browser.ts";
import type { SuiteOptions } from "./web/e2e/harness/index.ts";

// The browser itself is launched by web/e2e/harness, because real folders need a prepared profile.
export default defineConfig<object, SuiteOptions>({
  projects: [
    { name: "units", testDir: "web", testMatch: "*.test.ts", testIgnore: "web/ide/sample/**" },
    { name: "browser", testDir: "web/e2e", testMatch: "*.spec.ts" },
  ],
  // On two cores, the third runs while another waits for a frame, a timer or the disk.
  workers: 3,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  use: { suiteFlags: shortLived, sharedProcess: true },
  reporter: "list",
});
