// Fetches, on the page, what the sandbox cannot fetch for itself.

import { download, downloadScript } from "../../platform/download";
import { failure } from "../../platform/failure";
import type { Job } from "../../sdk/tasks";

const pyodideFiles: string[] = [
  "pyodide.mjs",
  "pyodide.asm.mjs",
  "pyodide.asm.wasm",
  "python_stdlib.zip",
  "pyodide-lock.json",
];

interface Wheel {
  name: string;
  file_name: string;
  sha256: string;
}

export interface Distribution {
  /** The source of the sandbox's side. */
  script: string;
  files: Record<string, ArrayBuffer>;
  /** The lock file's packages. */
  wheels: Wheel[];
}

export async function fetchDistribution(base: string, job: Job): Promise<Distribution> {
  const total = pyodideFiles.length;
  let loaded = 0;
  const report = (): void => job.progress({ message: "Loading Python", progress: loaded, total });
  report();
  const files: Distribution["files"] = {};
  const [script] = await Promise.all([
    downloadScript(base, "python-runner.js", job.signal),
    ...pyodideFiles.map(async (name) => {
      files[name] = await download(new URL(`pyodide/${name}`, base), { signal: job.signal });
      loaded++;
      report();
    }),
  ]);
  const lock = await new Response(files["pyodide-lock.json"]).json();
  return { script, files, wheels: Object.values(lock.packages) };
}

/** The name comes from the sandbox, so it only ever picks an entry of the lock file. */
export function fetchWheel(
  name: string,
  location: string | undefined,
  wheels: Wheel[],
  job: Job,
): Promise<ArrayBuffer> {
  const wheel = wheels.find(({ file_name }) => file_name === name);
  if (!wheel) throw failure("denied", "Python has no network.", "");
  if (!location) {
    throw failure(
      "unavailable",
      "This site has set no location for Python packages (python.packages).",
      "Use the standard library.",
    );
  }
  const url = new URL(location, document.baseURI);
  url.pathname = url.pathname.replace(/\/?$/, "/") + wheel.file_name;
  job.progress({ message: `Loading ${wheel.name}` });
  const integrity = `sha256-${Uint8Array.fromHex(wheel.sha256).toBase64()}`;
  const hint = "python.packages must hold the packages of Tabkeel's Pyodide version, and be allowed by CORS and CSP.";
  return download(url, { signal: job.signal, integrity }, hint);
}
