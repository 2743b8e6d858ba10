// Starts Go on the current thread, which is a Worker's or the page's.
import { createGo } from "go:wasm_exec";
import { remoteStandIn, type StandIn } from "../page/webmcp/remote";
import { messageOf } from "./failure";
import { load, servingHint } from "./load";
import type { Frame } from "./port";

export interface Boot {
  /** The URL that Tabkeel's files lie beside. */
  base: string;
  port: MessagePort;
  workspace: FileSystemDirectoryHandle | string;
  /** A Worker gets a port to it. */
  modelContext?: StandIn | MessagePort;
  /** The wasm file, if it is not the runtime's. */
  program?: string;
}

const downloadMinutes = 3;

/** Whatever goes wrong is reported on the port. */
export async function boot({
  base,
  port,
  workspace,
  modelContext: given,
  program = "tabkeel.wasm",
}: Boot): Promise<void> {
  const fatal = (message: string, hint: string): void =>
    port.postMessage({
      kind: "fatal",
      id: 0,
      body: JSON.stringify({ code: "unavailable", message, hint }),
    } satisfies Frame);
  const modelContext = given instanceof MessagePort ? remoteStandIn(given) : given;
  const go = createGo(
    standIn({ tabkeel: { port, workspace, modelContext, load: (name: string) => load(base, name) } }),
  );
  const url = new URL(program, base).href;
  let instance: WebAssembly.Instance;
  try {
    instance = await instantiate(url, go.importObject);
  } catch (thrown) {
    const blocked = /unsafe-eval|content.security.policy|CSP/i.test(messageOf(thrown));
    fatal(
      `Tabkeel could not load ${url} (${messageOf(thrown)}).`,
      blocked ? "Add 'wasm-unsafe-eval' to script-src in the page's CSP." : servingHint,
    );
    return;
  }
  const cause = await go.run(instance).then(() => "it exited", messageOf);
  if (program === "tabkeel.wasm") {
    fatal(`Tabkeel's runtime stopped: ${cause}.`, "Create the agent again. Staged changes are kept.");
  } else fatal(`${program} stopped: ${cause}.`, "The next call restarts it. The input may be too large or too deep.");
}

async function instantiate(url: string, imports: WebAssembly.Imports): Promise<WebAssembly.Instance> {
  const response = await fetch(url, { signal: AbortSignal.timeout(downloadMinutes * 60_000) });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  // Streaming compiles during the download and is cached, but insists on a type that some hosts do not send.
  const source =
    response.headers.get("content-type") === "application/wasm"
      ? WebAssembly.instantiateStreaming(response, imports)
      : WebAssembly.instantiate(await response.arrayBuffer(), imports);
  return (await source).instance;
}

/** Go's runtime sets fs, process and path on its global object. They stay here, and the page's own are hidden. */
function standIn(own: Record<string, unknown>): object {
  const scope = { fs: undefined, process: undefined, path: undefined, self: globalThis, ...own };
  return new Proxy(scope, { get: (target, key) => Reflect.get(key in target ? target : globalThis, key) });
}
