// The page's modelContext as wasm/page sees it: one dialect, with JSON text in and out.
import { failure, messageOf } from "../../platform/failure";
import { discover, exposedKey, type PageTool, toolsReady } from "./discover";
import { contextsOf, type ScriptTool } from "./shim";

/** wasm/page documents each method. */
type StandIn = Record<
  "getTools" | "toolchange" | "executeTool" | "registerTools",
  (request: string, signal: AbortSignal) => Promise<string>
>;

export interface StandInOptions {
  /** Changes a tool's definition or wraps its call, each time it is listed. Undefined hides the tool. */
  adapt?(tool: PageTool): PageTool | undefined;
  /** Runs one of Tabkeel's tools for another agent. */
  callExposed(name: string, args: object, signal?: AbortSignal): Promise<unknown>;
  /** Ends when the agent closes. */
  closed: AbortSignal;
}

type Exposed = Omit<ScriptTool, "execute"> & { tool: string };

export function createStandIn({ adapt = (tool) => tool, callExposed, closed }: StandInOptions): StandIn {
  const frames: WeakMap<Window, number> = new WeakMap();
  let frameCount = 0;
  const exposed: Map<string, AbortController> = new Map();
  let stale = false;
  let wake = (): void => {};
  const onChange = (): void => {
    stale = true;
    wake();
  };
  const onLoad = (event: Event): void => {
    if (event.target instanceof HTMLIFrameElement) onChange();
  };
  document.addEventListener("load", onLoad, { capture: true, signal: closed });

  const describe = ({ window: home, execute: _, ...definition }: PageTool): object => {
    if (!frames.has(home)) frames.set(home, frameCount++);
    return { ...definition, frame: frames.get(home) };
  };
  const adapted = (tool: PageTool): PageTool | PageTool[] => adapt(withParsedSchema(tool)) ?? [];

  return {
    async getTools() {
      await toolsReady();
      stale = false;
      const { tools, contexts, ...rest } = await discover();
      for (const context of contexts) context.addEventListener?.("toolchange", onChange, { signal: closed });
      return JSON.stringify({ ...rest, tools: tools.flatMap(adapted).map(describe) });
    },

    toolchange: () =>
      new Promise((resolve) => {
        wake = () => resolve("");
        if (stale) wake();
      }),

    async executeTool(request, signal) {
      const { name, listed, args, ...call } = JSON.parse(request);
      try {
        // What runs is the definition that was validated and approved, not a later one of its name.
        const namesakes = (await discover()).tools.filter((tool) => tool.name === name).flatMap(adapted);
        const tool = namesakes.find((candidate) => JSON.stringify(describe(candidate)) === listed);
        if (!tool) return JSON.stringify({ gone: true });
        signal.throwIfAborted();
        return encodeResult(await tool.execute(args, { ...call, signal }));
      } catch (thrown) {
        const { name: kind, message = messageOf(thrown), code, hint } = Object(thrown);
        return JSON.stringify({ error: { name: kind, message, code, hint } });
      }
    },

    async registerTools(request) {
      const wanted: Exposed[] = JSON.parse(request);
      for (const [name, registration] of exposed) {
        if (wanted.some((tool) => tool.name === name)) continue;
        registration.abort();
        exposed.delete(name);
      }
      const register = async ({ tool, ...definition }: Exposed): Promise<void> => {
        const registration = new AbortController();
        const execute: ScriptTool["execute"] = (args, call) => callExposed(tool, args, call?.signal);
        const marked = { ...definition, execute, [exposedKey]: true };
        const context = contextsOf(window).find((each) => "registerTool" in each);
        if (!context) throw new Error("the page has no modelContext");
        await context.registerTool(marked, { signal: AbortSignal.any([registration.signal, closed]) });
        exposed.set(definition.name, registration);
      };
      const outcomes = await Promise.allSettled(wanted.filter(({ name }) => !exposed.has(name)).map(register));
      const refused = outcomes.find((outcome) => outcome.status === "rejected");
      return refused ? messageOf(refused.reason) || "refused" : "";
    },
  };
}

/** Some dialects list a schema as JSON text. One that does not parse is left for the runtime to refuse. */
function withParsedSchema(tool: PageTool): PageTool {
  try {
    return typeof tool.inputSchema === "string" ? { ...tool, inputSchema: JSON.parse(tool.inputSchema || "{}") } : tool;
  } catch {
    return tool;
  }
}

function encodeResult(result: unknown): string {
  try {
    return JSON.stringify({ result });
  } catch (thrown) {
    const cause = `The tool ran, but its result is not JSON (${messageOf(thrown)}).`;
    throw failure("failed", cause, "Do not repeat the call. Check what it did.");
  }
}
