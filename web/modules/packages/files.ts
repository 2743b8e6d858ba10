// Reads a project's manifests and lock files through a call's view.
import { fromBase64 } from "@exodus/bytes/base64.js";
import { FAILSAFE_SCHEMA, loadAll } from "js-yaml";
import { failure, messageOf } from "../../platform/failure";
import type { Job } from "../../sdk/tasks";

export interface Files {
  /** Gives nothing for a file that is not there. */
  text(path: string): Promise<string | undefined>;
  /** The names of the folders in a folder. */
  folders(path: string): Promise<string[]>;
}

export function filesOf({ file }: Pick<Job, "file">): Files {
  const absent = (thrown: unknown): undefined => {
    if (!["not_found", "invalid_arguments"].includes(Object(thrown).code)) throw thrown;
  };
  return {
    async text(path: string): Promise<string | undefined> {
      const answer = await file({ op: "read", path }).catch(absent);
      return answer && new TextDecoder("utf-8", { ignoreBOM: true }).decode(fromBase64(answer.data ?? ""));
    },
    async folders(path: string): Promise<string[]> {
      const answer = await file({ op: "list", path }).catch(absent);
      return (answer?.entries ?? []).filter((entry) => entry.folder).map((entry) => entry.name);
    },
  };
}

/** Every scalar stays a string, so that the version 1.10 is not 1.1. */
export function parseYaml(text: string): unknown {
  // Newer pnpm writes a document about itself before the project's.
  return loadAll(text, { schema: FAILSAFE_SCHEMA }).at(-1);
}

export function parseJson(text: string): unknown {
  return JSON.parse(text.replace(/^\uFEFF/, ""));
}

export function parsed<Shape>(path: string, text: string, parse: (text: string) => unknown): Shape {
  try {
    return Object(parse(text)) as Shape;
  } catch (thrown) {
    throw failure("failed", `${path} cannot be parsed: ${messageOf(thrown).split("\n")[0]}.`, "Mend that file first.");
  }
}

/** Gives nothing for a file that is not there. */
export async function readData<Shape>(files: Files, path: string): Promise<Shape | undefined> {
  const text = await files.text(path);
  return text === undefined ? undefined : parsed<Shape>(path, text, path.endsWith(".json") ? parseJson : parseYaml);
}

/** The entries of what should be a map of strings, and may be anything. */
export function strings(map: unknown): [string, string][] {
  return Object.entries(Object(map)).filter((entry): entry is [string, string] => typeof entry[1] === "string");
}
