import { defineConfig } from "@playwright/test";

// Set here so that the worker, which reads this file again, inherits the same name.
process.env.EVAL_RUN ||= new Date().toISOString().slice(0, 19).replaceAll(":", "-");

export default defineConfig({
  testMatch: "*.eval.ts",
  outputDir: "../../test-results/eval",
  workers: 1,
  // Each task has a time limit of its own.
  timeout: 0,
  reporter: "list",
});
