import { defineConfig } from "@playwright/test";
import suite from "../../../playwright.config.ts";

// These tests are not named *.spec.ts, so that `make test` passes them by.
export default defineConfig({
  ...suite,
  projects: [{ testMatch: "*.outside.ts" }],
  outputDir: "../../../test-results/outside",
});
