// What the page and a sandbox that runs Python say to each other.

import type { FileAnswer, FileRequest } from "../../sdk/tasks";
import type { Ending } from "../code/protocol";

export interface Input {
  /** Pyodide's files, by name. */
  files: Record<string, ArrayBuffer>;
  /** The memory of an interpreter that has started and run no call's code. */
  snapshot?: Uint8Array;
}

/** The answer to `ready`. The sandbox has not been given the code yet, so nothing of a call can enter the snapshot. */
export interface Started {
  snapshot?: Uint8Array;
}

/** The folder that Pyodide believes it is served from. Reading a path in it downloads a package. */
export const home: string = "file:///pyodide/";

export interface FileReply {
  answer?: FileAnswer;
  error?: { code: string; message: string };
}

/** What the sandbox offers. */
export interface Runner {
  /** Answers before it has seen any of the user's code. */
  ready(): Promise<Started>;
  run(code: string): void;
}

/** What the page offers, once it has given the code. */
export interface Page {
  output(text: string): void;
  /** One request is open at a time. */
  file: Ask;
  end(ending: Pick<Ending, "tail" | "thrown" | "exitCode">): void;
}

export type Ask = (request: FileRequest) => Promise<FileReply>;
