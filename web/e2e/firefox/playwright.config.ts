import { defineConfig } from "@playwright/test";

// These tests are not named *.spec.ts, so that `make test` passes them by.
export default defineConfig({
  testMatch: "*.firefox.ts",
  outputDir: "../../../test-results/firefox",
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
});
