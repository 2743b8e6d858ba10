// Gives any modelContext the members of the draft and of February 2026, and remembers what a page registers,
// since getTools cannot tell readOnlyHint: "false" from true.

export interface ScriptTool {
  name: string;
  title?: string;
  description: string;
  inputSchema?: unknown;
  outputSchema?: unknown;
  annotations?: Record<string, unknown> | null;
  execute(args: object, call?: { signal?: AbortSignal }): unknown;
}

export interface ListedTool extends Omit<ScriptTool, "execute"> {
  origin?: string;
  /** Null once the document that registered it is gone. */
  source?: Window | null;
  /** What `source` is called before Chrome 160. */
  window?: Window;
}

interface RegisterOptions {
  signal?: AbortSignal;
  exposedTo?: string[];
}

export interface ModelContext extends Partial<EventTarget> {
  registerTool(tool: ScriptTool, options?: RegisterOptions): unknown;
  unregisterTool?(name: string): void;
  provideContext?(provided?: Provided): unknown;
  clearContext?(): unknown;
  waitForToolsUntil?(promise: Promise<unknown>): void;
  getTools?(options?: { fromOrigins: string[] }): Promise<ListedTool[]>;
  executeTool?(tool: ListedTool, args?: object | string, options?: { signal?: AbortSignal }): Promise<unknown>;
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
  /** What the page has asked its agents to wait for. */
  awaited: Set<Promise<unknown>>;
}

interface Provided {
  tools?: ScriptTool[];
  name?: string;
  description?: string;
  data?: unknown;
}

/** A registered symbol, so that the copies of Tabkeel in a page and its frames share one ledger. */
export const ledgerKey: unique symbol = Symbol.for("tabkeel.webmcp.1");

/** Where a document keeps the modelContext that it had first, whose tools outlive its replacement. */
export const firstKey: unique symbol = Symbol.for("tabkeel.webmcp.first");

/** As a rule there is one. A page that brings a polyfill may have another under each name. */
export function contextsOf({ document, navigator }: Window): ModelContext[] {
  const places = [Reflect.get(document, "modelContext"), Reflect.get(navigator, "modelContext")];
  const contexts = [...places, Reflect.get(document, firstKey)];
  return [...new Set(contexts)].filter((context) => context?.registerTool || context?.provideContext);
}

export function shim(context: ModelContext): void {
  if (!(context?.registerTool || context?.provideContext) || context[ledgerKey]) return;
  const ledger: Ledger = { tools: new Map(), snapshots: new Map(), awaited: new Set() };
  const { tools, snapshots, awaited } = ledger;
  const register = context.registerTool?.bind(context);
  const unregister = context.unregisterTool?.bind(context);
  const provideTools = context.provideContext?.bind(context);
  const clear = context.clearContext?.bind(context);
  const waitUntil = context.waitForToolsUntil?.bind(context);
  const polyfilled = "__isWebMCPPolyfill" in context;

  function registerTool(tool: ScriptTool, options?: RegisterOptions): unknown {
    // The browser words the refusal of these.
    if (Object(tool) !== tool || options?.signal?.aborted) return quiet(register(tool, options));
    const own = new AbortController();
    const signal = options?.signal ? AbortSignal.any([own.signal, options.signal]) : own.signal;
    // That polyfill refuses the whole tool, though it could serve this page.
    const outcome = register(corrected(tool), { ...options, signal, ...(polyfilled && { exposedTo: undefined }) });
    remember(tool, outcome, own, options?.signal);
    if (!(outcome instanceof Promise)) return outcome;
    // Early pages do not await this, and unregistering at once is no fault of theirs.
    const settled = outcome.catch((thrown: unknown) => {
      if (!own.signal.aborted) throw thrown;
    });
    // Early polyfills answered with a handle.
    return Object.assign(quiet(settled), { unregister: () => own.abort() });
  }

  /** A page that had no WebMCP heard of no refusal, so one that it does not await is not reported as its error. */
  function quiet<T>(outcome: T): T {
    if (polyfilled) Promise.resolve(outcome).catch((thrown) => thrown?.name === "AbortError" || console.warn(thrown));
    return outcome;
  }

  function remember(tool: ScriptTool, outcome: unknown, own: AbortController, given?: AbortSignal): void {
    const name = `${tool.name}`;
    const signal = given ? AbortSignal.any([own.signal, given]) : own.signal;
    const forget = (): boolean => tools.get(name) === registration && tools.delete(name);
    const keep = (): unknown => signal.aborted || tools.set(name, registration);
    // Of two tools of one name, some dialects refuse the second and some drop the first.
    const contested = tools.has(name) && outcome instanceof Promise;
    const registration: Registration = {
      tool,
      annotations: { ...tool.annotations },
      signalled: Boolean(given),
      settled: Promise.resolve(outcome).then(() => contested && keep(), forget),
      remove: () => own.abort(),
    };
    if (!contested) keep();
    signal.addEventListener("abort", () => {
      try {
        // A dialect that has unregisterTool may know nothing of signals.
        if (forget()) unregister?.(name);
      } catch {
        // It did know, and the tool is gone already.
      }
    });
  }

  function clearTools(): void {
    for (const registration of [...tools.values()]) if (!registration.signalled) registration.remove();
  }

  const members = {
    [ledgerKey]: ledger,
    ...("registerTool" in context && { registerTool }),
    unregisterTool(which: string | ScriptTool): void {
      const name = typeof which === "string" ? which : which?.name;
      (tools.get(name)?.remove ?? unregister)?.(name);
    },
    provideContext(provided?: Provided): unknown {
      const { tools: given, name = "page", description = "", data } = provided ?? {};
      const json = JSON.stringify(data);
      if (json) snapshots.set(`${name}`, { name: `${name}`, description: `${description}`, data: json });
      else if (!given) snapshots.delete(`${name}`);
      if (!given) return undefined;
      clearTools();
      // A dialect's own method also knows the tools that came before us, and whom else to tell.
      const outcome = provideTools?.(provided);
      for (const tool of given) {
        if (!provideTools) registerTool(tool);
        else if (!tools.has(`${tool.name}`)) remember(tool, outcome, new AbortController());
      }
      return outcome;
    },
    clearContext(): unknown {
      clearTools();
      snapshots.clear();
      return clear?.();
    },
    waitForToolsUntil(promise: Promise<unknown>): void {
      waitUntil?.(promise);
      const settled: Promise<unknown> = Promise.allSettled([promise]).then(() => awaited.delete(settled));
      awaited.add(settled);
    },
  };
  for (const key of Reflect.ownKeys(members)) provide(context, key, Reflect.get(members, key));
}

/** Tells the page that a call of one of its tools has begun or been cancelled. */
export function announce(context: ModelContext, type: string, toolName: string): void {
  context.dispatchEvent?.(Object.assign(new Event(type), { toolName }));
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
