// The part of AVA that runs one file. Its package does not export it, so the build names its folder.
declare module "ava-lib/runner.js" {
  export interface SerializedError {
    type: "ava" | "native" | "aggregate" | "unknown";
    message?: string;
    stack?: string;
    originalError: unknown;
    formattedDetails?: { label: string; formatted: string }[];
  }

  export interface StateChange {
    type: string;
    title: string;
    skip?: boolean;
    todo?: boolean;
    period?: number;
    logs?: string[];
    err?: SerializedError;
  }

  export default class Runner {
    constructor(options: object);
    chain: unknown;
    runOnlyExclusive: boolean;
    snapshots: { hasChanges: boolean; newBlocksByTitle: Map<string, { snapshots: unknown[] }> };
    on(event: "stateChange", listener: (event: { data: StateChange }) => void): void;
    on(event: "finish" | "error", listener: (event: { data: unknown }) => void): void;
    saveSnapshotState(): Promise<unknown>;
  }
}

declare module "ava-lib/worker/options.js" {
  export function set(options: object): void;
}
