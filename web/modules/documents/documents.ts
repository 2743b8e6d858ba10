// Gives `read` the text of a document. The parser of each kind is a script of its own, run in a fresh sandbox.

import { download, downloadScript } from "../../platform/download";
import { failure } from "../../platform/failure";
import { load } from "../../platform/load";
import type { Job, TaskHost, TaskModule } from "../../sdk/tasks";
import type { Sandbox } from "../sandbox/sandbox";
import type { Extracted, Report } from "./reader";

interface Params {
  kind: "pdf" | "docx" | "xlsx";
  path: string;
  /** The file, in base64. */
  data: string;
}

export default function start({ base }: TaskHost): TaskModule {
  const closing = new AbortController();
  return {
    async run({ kind, path, data }: Params, job: Job): Promise<Extracted> {
      const signal = AbortSignal.any([job.signal, closing.signal]);
      const [{ startSandbox }, script] = await Promise.all([
        load<typeof import("../sandbox/sandbox")>(base, "sandbox.js"),
        downloadScript(base, `read-${kind}.js`, signal),
      ]);
      signal.throwIfAborted();
      const sandbox = startSandbox({ base, script, input: data });
      signal.addEventListener("abort", () => sandbox.stop());
      try {
        return await Promise.race([serve(sandbox, path, base, signal), sandbox.ended]);
      } finally {
        sandbox.stop();
      }
    },
    close: (): void => closing.abort(),
  };
}

function serve({ port }: Sandbox, path: string, base: string, signal: AbortSignal): Promise<Extracted> {
  return new Promise((resolve, reject) => {
    port.onmessage = ({ data: report, ports: [reply] }: MessageEvent<Report>): void => {
      if ("cmap" in report) {
        // The document chooses the name, so it must not be able to leave the folder.
        if (!/^[\w-]+\.bcmap$/.test(report.cmap)) reply.postMessage(null);
        else download(new URL(`cmaps/${report.cmap}`, base), { signal }).then((map) => reply.postMessage(map), reject);
      } else if ("cause" in report) {
        reject(failure(report.tooLarge ? "too_large" : "failed", `${path} ${report.cause}.`, String(report.hint)));
      } else {
        resolve(report);
      }
    };
  });
}
