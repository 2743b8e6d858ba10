import { defineConfig } from "@playwright/test";

// These tests are not named *.spec.ts, so that `make test` passes them by.
export default defineConfig({
  testMatch: "*.real.ts",
  outputDir: "../../../test-results/model",
  workers: 1,
  timeout: 300_000,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
});
