// The page's side of the python tool. Each call gets a new interpreter, so that it inherits nothing.

import { failure, type TabkeelError } from "../../platform/failure";
import { load } from "../../platform/load";
import type { FileAnswer, FileRequest, Job, TaskHost, TaskModule } from "../../sdk/tasks";
import { explained, strayHint } from "../code/launch";
import { type Distribution, fetchDistribution, fetchWheel } from "./downloads";
import { execute, type Outcome } from "./execution";
import { home, type Input, type Runner } from "./protocol";

interface Params {
  code: string;
  /** In seconds. */
  timeout: number;
}

export default function start(host: TaskHost): TaskModule {
  return new Python(host);
}

class Python implements TaskModule {
  #host: TaskHost;
  #closed: AbortController = new AbortController();
  #distribution?: Distribution;
  #snapshot?: Uint8Array;

  constructor(host: TaskHost) {
    this.#host = host;
  }

  async run({ code, timeout }: Params, call: Job): Promise<{ text: string }> {
    if (!("Suspending" in WebAssembly && "fromBase64" in Uint8Array)) {
      throw failure(
        "failed",
        "Python needs WebAssembly's JavaScript Promise Integration (JSPI) and Uint8Array.fromBase64, and this browser lacks one.",
        "Use run_js, or ask the user to open the page in Chrome or Edge 140 or later.",
      );
    }
    const { base, options } = this.#host;
    const signal = AbortSignal.any([call.signal, this.#closed.signal]);
    const job: Job = { ...call, signal };
    const { startSandbox } = await load<typeof import("../sandbox/sandbox")>(base, "sandbox.js");
    this.#distribution ??= await fetchDistribution(base, job);
    const { script, files, wheels } = this.#distribution;

    let writeError: TabkeelError | undefined;
    const file = async (request: FileRequest): Promise<FileAnswer> => {
      if (request.path.startsWith(home)) {
        const wheel = await fetchWheel(request.path.slice(home.length), options.python?.packages, wheels, job);
        return { data: new Uint8Array(wheel).toBase64() };
      }
      return job.file(request).catch((error: TabkeelError) => {
        if (["write", "extend"].includes(request.op)) writeError = error;
        throw error;
      });
    };

    if (!this.#snapshot) job.progress({ message: "Starting Python" });
    const sandbox = startSandbox({ base, script, input: { files, snapshot: this.#snapshot } satisfies Input, signal });
    try {
      const { snapshot } = await sandbox.connect<Runner>().ready();
      this.#snapshot ??= snapshot;
      const outcome = await execute(sandbox, code, timeout, { ...job, file });
      return resultOf(outcome, timeout, writeError);
    } finally {
      sandbox.stop();
    }
  }

  close(): void {
    this.#closed.abort();
  }
}

/** A traceback is part of the output. `thrown` says why files could not be staged at the end. */
function resultOf(outcome: Outcome, seconds: number, writeError?: TabkeelError): { text: string } {
  const { output, stopped, thrown, exitCode } = outcome;
  const fail = (code: string, cause: string, hint: string): Error => failure(code, explained(cause, outcome), hint);
  if (stopped === "timeout") {
    const hint =
      "The time limit ended it. If the work is long, raise timeout. Otherwise look for an endless loop. Files that the code had closed stay staged.";
    throw fail("timeout", `The code was stopped after ${seconds} s.`, hint);
  }
  if (thrown) {
    throw fail(writeError?.code ?? "failed", `Not every file was saved: ${thrown}`, "The other writes stay staged.");
  }
  if (stopped) throw fail("failed", "The code sent the page a message that it does not take.", strayHint);
  if (exitCode) throw fail("failed", `The code exited with code ${exitCode}.`, "Mend the code and run it again.");
  return { text: output };
}
