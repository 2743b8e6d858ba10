// Finds the tools and snapshots of a page and its frames, in one shape for every dialect.
import { messageOf } from "../../platform/failure";
import {
  announce,
  contextsOf,
  type ListedTool,
  ledgerKey,
  type ModelContext,
  type ScriptTool,
  type Snapshot,
  shim,
} from "./shim";

export interface PageCall {
  signal: AbortSignal;
  callId: string;
  idempotencyKey: string;
}

export interface PageTool {
  name: string;
  description: string;
  inputSchema?: unknown;
  annotations?: Record<string, unknown>;
  /** In milliseconds. */
  timeout?: number;
  origin: string;
  /** The frame that the tool lives in, which may be of another origin. */
  window: Window;
  /** The shim saw it registered, so its annotations are as the page wrote them. */
  seen: boolean;
  /** An error made by `failure` keeps its code and hint. */
  execute(args: Record<string, unknown>, call: PageCall): Promise<unknown>;
}

export interface Discovery {
  tools: PageTool[];
  snapshots: (Snapshot & { origin: string })[];
  contexts: ModelContext[];
  /** Why the page's own modelContext lists nothing. */
  refusal?: string;
}

/** Marks a tool that Tabkeel itself has registered. */
export const exposedKey: unique symbol = Symbol.for("tabkeel.exposed");

/** Less than the runtime's patience with a listing, so that the tools which are there still count. */
const MAX_WAIT_MS = 4000;

/** Waits for what the page has given to waitForToolsUntil. A promise that outlasts one wait holds up no other. */
export async function toolsReady(): Promise<void> {
  const contexts = readableFrames(window).flatMap(contextsOf);
  const sets = contexts.flatMap((context) => context[ledgerKey]?.awaited ?? []);
  const pending = (): Promise<unknown>[] => sets.flatMap((set) => [...set]);
  if (pending().length === 0) return;
  const late = new Promise((resolve) => setTimeout(resolve, MAX_WAIT_MS, "late"));
  while (pending().length > 0) {
    if ((await Promise.race([Promise.all(pending()), late])) === "late") for (const set of sets) set.clear();
  }
}

export async function discover(): Promise<Discovery> {
  const found: Discovery = { tools: [], snapshots: [], contexts: [] };
  const homes = readableFrames(window).flatMap((view) => contextsOf(view).map((context) => ({ view, context })));
  const names: Map<Window, Set<string>> = new Map();
  if (contextsOf(window).length === 0) found.refusal = "the page has no modelContext";
  const lists = homes.map(async ({ view, context }): Promise<PageTool[]> => {
    // The page may have defined this one after we came.
    if (view === window) shim(context);
    found.contexts.push(context);
    for (const snapshot of context[ledgerKey]?.snapshots.values() ?? []) {
      found.snapshots.push({ ...snapshot, origin: view.origin });
    }
    try {
      return (await list(context, view)).flatMap((listed) => pageTool(listed, context, view) ?? []);
    } catch (thrown) {
      if (view === window) found.refusal = `${(thrown as Error)?.name} ${messageOf(thrown)}`.trim();
      return [];
    }
  });
  // A native modelContext lists the other frames' tools too, and a polyfill only its own.
  for (const tool of (await Promise.all(lists)).flat()) {
    const taken = names.get(tool.window) ?? new Set();
    if (!taken.has(tool.name)) found.tools.push(tool);
    names.set(tool.window, taken.add(tool.name));
  }
  return found;
}

function isReadable(view: Window): boolean {
  // Only a window of another origin hides its prototype.
  return Object.getPrototypeOf(view) !== null;
}

function readableFrames(view: Window): Window[] {
  const below = Array.from({ length: view.length }, (_, index) => view[index]).filter(Boolean);
  return [...(isReadable(view) ? [view] : []), ...below.flatMap(readableFrames)];
}

async function list(context: ModelContext, view: Window): Promise<ListedTool[]> {
  const registered = (): ListedTool[] => [...(context[ledgerKey]?.tools.values() ?? [])].map(({ tool }) => tool);
  await Promise.all([...(context[ledgerKey]?.tools.values() ?? [])].map(({ settled }) => settled));
  if (!context.getTools) return registered();
  const fromOrigins = invitedOrigins(view);
  // A polyfill refuses fromOrigins, and the browser an insecure one; the page's own tools still count.
  const wider = fromOrigins.length > 0 && (await context.getTools({ fromOrigins }).catch(() => undefined));
  return wider || context.getTools();
}

/** The origins of the frames that the page has given allow="tools". */
function invitedOrigins(view: Window): string[] {
  const origins = [...view.document.querySelectorAll("iframe")]
    .filter((frame) => /(^|;)\s*tools\b/.test(frame.allow) && URL.canParse(frame.src))
    .map((frame) => new URL(frame.src).origin);
  return [...new Set(origins)].filter((other) => other !== view.origin && other !== "null");
}

function pageTool(listed: ListedTool, context: ModelContext, view: Window): PageTool | undefined {
  if (listed.source === null) return undefined;
  const home = listed.source ?? listed.window ?? view;
  const owner = home === view ? context : isReadable(home) ? contextsOf(home)[0] : undefined;
  const registration = owner?.[ledgerKey]?.tools.get(listed.name);
  const annotations = registration?.annotations ?? listed.annotations ?? undefined;
  // Such a tool is for a developer's agent, not for the user's.
  if (annotations?.debugging && annotations.debugging !== "false") return undefined;
  if (registration && exposedKey in registration.tool) return undefined;
  return {
    name: listed.name,
    description: listed.description,
    inputSchema: listed.inputSchema ?? undefined,
    annotations,
    origin: listed.origin ?? view.origin,
    window: home,
    seen: registration !== undefined,
    async execute(args, call) {
      // executeTool would drop the key, hide what the tool throws, and fail a tool that unregisters itself.
      if (owner && registration) return run(registration.tool, owner, args, call);
      const result = await context.executeTool?.(listed, inEveryDialect(args), { signal: call.signal });
      // That is how the polyfill words no result.
      return result === "undefined" ? null : result;
    },
  };
}

async function run(tool: ScriptTool, context: ModelContext, args: object, call: PageCall): Promise<unknown> {
  const cancelled = (): void => announce(context, "toolcancel", tool.name);
  call.signal.addEventListener("abort", cancelled);
  try {
    announce(context, "toolactivated", tool.name);
    return await tool.execute(args, withInteraction(call));
  } finally {
    call.signal.removeEventListener("abort", cancelled);
  }
}

/** February's tools ask their second argument before they show a dialog. */
function withInteraction(call: PageCall): PageCall {
  return Object.assign({ requestUserInteraction: async (interact: () => unknown) => interact() }, call);
}

/**
 * Chromium takes only an object and the polyfill only JSON text. An object that turns into its
 * JSON when read as text suits both, so no call is ever tried a second way.
 */
function inEveryDialect(args: object): object {
  return Object.defineProperty({ ...args }, Symbol.toPrimitive, { value: () => JSON.stringify(args) });
}
