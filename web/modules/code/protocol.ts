// What the page and a sandbox that runs JavaScript say to each other.
import type { FileAnswer, FileRequest } from "../../sdk/tasks";

/** The names that scripts have in stack traces. */
export const bundleName: string = "tabkeel-bundle";
export const runtimeName: string = "tabkeel-runtime";

/** Output keeps this many characters of its start, and of its end. */
export const headChars: number = 20_000;
export const tailChars: number = 10_000;

export type Mode = "run" | "test";

export interface Program {
  code: string;
  entry: string;
  /** The source of each line of `code` that asks where it is, as with `import.meta.url`. */
  sources: Record<number, string>;
}

export interface TestResult {
  name: string;
  status: "passed" | "failed" | "skipped";
  error?: { message: string; stack?: string };
}

export interface FileReply {
  answer?: FileAnswer;
  error?: { code: string; message: string };
}

export interface Ending {
  /** The output that was held back. */
  tail: string;
  /** What was thrown and not caught. */
  thrown?: string;
  exitCode?: number;
  tests?: TestResult[];
}

/** What the sandbox offers. */
export interface Runner<Ready> {
  /** Answers before it has seen any of the user's code. */
  ready(): Ready | Promise<Ready>;
  run(program: Program): void;
}

/** What the page offers, once it has given the program. */
export interface Page {
  output(text: string): void;
  /** One request is open at a time. */
  file(request: FileRequest): Promise<FileReply>;
  end(ending: Ending): void;
}
