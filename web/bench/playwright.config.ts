import { defineConfig } from "@playwright/test";

export default defineConfig({
  testMatch: "*.bench.ts",
  outputDir: "../../test-results/bench",
  workers: 1,
  timeout: 15 * 60_000,
  reporter: [["list"], ["./budgets.ts"]],
  // Those at ten times the usual size take minutes, so they run only by name.
  testIgnore: process.env.ONLY ? [] : ["scale-*"],
});
