// Starts Go on the current thread, which is a Worker's or the page's.
import { createGo } from "go:wasm_exec";
import { compile } from "../platform/compile";
import { messageOf, reopenHint } from "../platform/failure";
import { load, servingHint } from "../platform/load";
import { sendFatal } from "./frame";

export interface Boot {
  /** The URL that Tabkeel's files lie beside. */
  base: string;
  port: MessagePort;
  workspace: FileSystemDirectoryHandle | string;
  /** The wasm file, if it is not the runtime's. */
  program?: string;
}

/** Without a module it compiles one, and offers that for others. Whatever goes wrong is reported on the port. */
export async function boot(
  { base, port, workspace, program = "tabkeel.wasm" }: Boot,
  compiled: WebAssembly.Module | undefined,
  offer: (module: WebAssembly.Module) => void,
): Promise<void> {
  const fatal = (message: string, hint: string): void => sendFatal(port, message, hint);
  // wasm/browser/locks.go keeps here a function that frees each of its locks.
  const tabkeelReleases: Set<() => void> = new Set();
  const go = createGo(
    standIn({ tabkeelReleases, tabkeel: { port, workspace, load: (name: string) => load(base, name) } }),
  );
  const url = new URL(program, base).href;
  let instance: WebAssembly.Instance;
  try {
    const module = compiled ?? (await compile(url));
    if (!compiled) offer(module);
    instance = await WebAssembly.instantiate(module, go.importObject);
  } catch (thrown) {
    const blocked = /unsafe-eval|content.security.policy|CSP/i.test(messageOf(thrown));
    fatal(
      `Tabkeel could not load ${url} (${messageOf(thrown)}).`,
      blocked ? "Add 'wasm-unsafe-eval' to script-src in the page's CSP." : servingHint,
    );
    return;
  }
  const cause = await runToEnd(go, instance);
  for (const release of tabkeelReleases) release();
  if (program === "tabkeel.wasm") {
    fatal(`Tabkeel's runtime stopped: ${cause}.`, reopenHint);
  } else fatal(`${program} stopped: ${cause}.`, "The next call restarts it. The input may be too large or too deep.");
}

/** Gives the cause of Go's end. The glue itself reports a trap only if it comes before Go first waits. */
function runToEnd(go: ReturnType<typeof createGo>, instance: WebAssembly.Instance): Promise<string> {
  return new Promise((resolve) => {
    const resume = go._resume.bind(go);
    const end = (cause: string): void => {
      go.exited = true;
      resolve(cause);
    };
    go._resume = (): void => {
      try {
        if (!go.exited) resume();
      } catch (thrown) {
        end(messageOf(thrown));
      }
      // The glue would repeat a timer until Go had seen it.
      if (go.exited) go._scheduledTimeouts.clear();
    };
    go.run(instance)
      .then(() => "it panicked or ran out of memory, as the console shows", messageOf)
      .then(end);
  });
}

/** Go's runtime sets fs, process and path on its global object. They stay here, and the page's own are hidden. */
function standIn(own: Record<string, unknown>): object {
  const scope = { fs: undefined, process: undefined, path: undefined, self: globalThis, ...own };
  return new Proxy(scope, { get: (target, key) => Reflect.get(key in target ? target : globalThis, key) });
}
