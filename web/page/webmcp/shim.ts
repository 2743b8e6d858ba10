// Gives any modelContext the members of February 2026, and remembers what a page registers,
// since getTools cannot tell readOnlyHint: "false" from true.

export interface ScriptTool {
  name: string;
  description: string;
  inputSchema?: unknown;
  annotations?: Record<string, unknown>;
  execute(args: object, call?: { signal?: AbortSignal }): unknown;
}

export interface ListedTool extends Omit<ScriptTool, "execute"> {
  origin?: string;
  window?: Window;
}

export interface ModelContext extends Partial<EventTarget> {
  registerTool(tool: ScriptTool, options?: { signal?: AbortSignal }): unknown;
  unregisterTool?(name: string): void;
  getTools?(options?: { fromOrigins: string[] }): Promise<ListedTool[]>;
  executeTool?(tool: ListedTool, args: object, options: { signal: AbortSignal }): Promise<unknown>;
  [ledgerKey]?: Ledger;
}

export interface Registration {
  tool: ScriptTool;
  /** As the page wrote them. */
  annotations: Record<string, unknown>;
  /** The page gave a signal, which alone says how long the tool stays. */
  signalled: boolean;
  /** Settles when the browser has taken or refused the tool. */
  settled: Promise<unknown>;
  remove(): void;
}

export interface Snapshot {
  name: string;
  description: string;
  /** JSON. */
  data: string;
}

export interface Ledger {
  tools: Map<string, Registration>;
  snapshots: Map<string, Snapshot>;
}

interface Provided {
  tools?: ScriptTool[];
  name?: string;
  description?: string;
  data?: unknown;
}

/** A registered symbol, so that the copies of Tabkeel in a page and its frames share one ledger. */
export const ledgerKey: unique symbol = Symbol.for("tabkeel.webmcp.1");

export function modelContextOf(view: Window): ModelContext | undefined {
  return Reflect.get(view.document, "modelContext") ?? Reflect.get(view.navigator, "modelContext");
}

export function shim(context: ModelContext): void {
  if (context[ledgerKey]) return;
  const ledger: Ledger = { tools: new Map(), snapshots: new Map() };
  const { tools, snapshots } = ledger;
  const register = context.registerTool.bind(context);
  const unregister = context.unregisterTool?.bind(context);

  function registerTool(tool: ScriptTool, options?: { signal?: AbortSignal }): unknown {
    // The browser words the refusal of these.
    if (Object(tool) !== tool || tools.has(`${tool.name}`) || options?.signal?.aborted) return register(tool, options);
    const name = `${tool.name}`;
    const annotations = { ...tool.annotations };
    const own = new AbortController();
    const signal = options?.signal ? AbortSignal.any([own.signal, options.signal]) : own.signal;
    const outcome = register(corrected(tool), { ...options, signal });
    const forget = (): boolean => tools.get(name) === registration && tools.delete(name);
    const registration: Registration = {
      tool,
      annotations,
      signalled: Boolean(options?.signal),
      settled: Promise.resolve(outcome).catch(forget),
      remove: () => own.abort(),
    };
    tools.set(name, registration);
    signal.addEventListener("abort", () => {
      try {
        // A dialect that has unregisterTool may know nothing of signals.
        if (forget()) unregister?.(name);
      } catch {
        // It did know, and the tool is gone already.
      }
    });
    if (!(outcome instanceof Promise)) return outcome;
    // Early pages do not await this, and unregistering at once is no fault of theirs.
    return outcome.catch((thrown: unknown) => {
      if (!own.signal.aborted) throw thrown;
    });
  }

  function clearTools(): void {
    for (const registration of [...tools.values()]) if (!registration.signalled) registration.remove();
  }

  const members = {
    [ledgerKey]: ledger,
    registerTool,
    unregisterTool(which: string | ScriptTool): void {
      const name = typeof which === "string" ? which : which.name;
      (tools.get(name)?.remove ?? unregister)?.(name);
    },
    provideContext({ tools: given, name = "page", description = "", data }: Provided = {}): void {
      if (given) {
        clearTools();
        for (const tool of given) registerTool(tool);
      }
      const json = JSON.stringify(data);
      if (json) snapshots.set(`${name}`, { name: `${name}`, description: `${description}`, data: json });
      else if (!given) snapshots.delete(`${name}`);
    },
    clearContext(): void {
      clearTools();
      snapshots.clear();
    },
  };
  for (const key of Reflect.ownKeys(members)) provide(context, key, Reflect.get(members, key));
}

/** Keeps the browser's own agent, too, from reading "false" as true. */
function corrected(tool: ScriptTool): ScriptTool {
  const hints = Object.entries(tool.annotations ?? {});
  if (!hints.some(([, value]) => value === "false")) return tool;
  const annotations = Object.fromEntries(hints.map(([hint, value]) => [hint, value === "false" ? false : value]));
  const { name, description, inputSchema, execute } = tool;
  return { ...tool, name, description, inputSchema, execute, annotations };
}

export function provide(target: object, key: PropertyKey, value: unknown): void {
  Reflect.defineProperty(target, key, { value, configurable: true, writable: true });
}
