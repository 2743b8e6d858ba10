// The part of jest-circus that Jest's runtime loads into a test's context. The package does not export it.
declare module "jest-circus-adapter" {
  import type { SnapshotState } from "jest-snapshot";

  export function initialize(options: object): Promise<{
    globals: { beforeEach(hook: () => void): void };
    snapshotState: SnapshotState;
  }>;
  export function runAndTransformResultsToJestFormat(options: object): Promise<unknown>;
}
