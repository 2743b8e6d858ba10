import { defineConfig } from "@playwright/test";

// The browser itself is launched by web/e2e/harness, because real folders need a prepared profile.
export default defineConfig({
  testDir: "web/e2e",
  testMatch: "**/*.spec.ts",
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
});
