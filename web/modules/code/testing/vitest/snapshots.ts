// Where Vitest reads and writes snapshots.
import { basename, dirname, resolve } from "node:path";
import type { SnapshotStateOptions } from "vitest";
import type { Node } from "../../runtime/node";
import type { RunRequest, TestEvent } from "../runner";
import type { Settings } from "./settings";

export function snapshotOptions({ fs }: Node, { settings, mayWrite }: RunRequest<Settings>): SnapshotStateOptions {
  const { path, update, format } = settings.snapshots;
  const { readFile, writeFile, mkdir, rm } = fs.promises;
  return {
    updateSnapshot: update as SnapshotStateOptions["updateSnapshot"],
    snapshotFormat: format,
    snapshotEnvironment: {
      getVersion: () => "1",
      getHeader: () => "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html",
      resolvePath: async (file) => resolve(path ?? `${dirname(file)}/__snapshots__/${basename(file)}.snap`),
      resolveRawPath: async (file, raw) => resolve(dirname(file), raw),
      readSnapshotFile: (file) =>
        readFile(file, "utf8").catch((error) => (error.code === "ENOENT" ? null : Promise.reject(error))),
      async saveSnapshotFile(file, text) {
        if (!mayWrite) return;
        await mkdir(dirname(file), { recursive: true });
        await writeFile(file, text);
      },
      async removeSnapshotFile(file) {
        if (mayWrite) await rm(file, { force: true });
      },
    },
  };
}

export interface SnapshotResult {
  filepath: string;
  added: number;
  updated: number;
  unchecked: number;
}

export function snapshotEvents(result: SnapshotResult, major: number): TestEvent[] {
  const { filepath: file, added, updated, unchecked } = result;
  const events: TestEvent[] = added + updated ? [{ type: "snapshot", file, count: added + updated }] : [];
  // Vitest 5 words some titles of `.each` otherwise, and a snapshot that is not found under its title passes.
  if (major < 5 && added && unchecked) {
    const reason = "Some snapshots were new while stored ones matched no test's title, so those were not compared.";
    events.push({ type: "notRun", file, reason });
  }
  return events;
}
