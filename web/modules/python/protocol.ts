// Where Python's talk with the page goes beyond that of run_js, in ../code/protocol.

import type { FileRequest } from "../../sdk/tasks";
import type { FileReply } from "../code/protocol";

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

export type Ask = (request: FileRequest) => Promise<FileReply>;
