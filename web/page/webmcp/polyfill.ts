// Brings the polyfill that we install up to the draft, and makes it lenient. A page that skipped WebMCP
// where there was none, or brought a polyfill of its own, now runs against this one and must not fail for it.
import { type ListedTool, type ModelContext, provide, type ScriptTool } from "./shim";

export function complete(context: Required<ModelContext>): void {
  const register = context.registerTool.bind(context);
  const list = context.getTools.bind(context);
  const execute = context.executeTool.bind(context);
  const tools: Map<string, ScriptTool> = new Map();
  const changed = (): void => void setTimeout(() => context.dispatchEvent(new Event("toolchange")));

  const members: ModelContext = {
    // With no other origin to expose a tool to, exposedTo has nothing to add.
    async registerTool(tool, options) {
      const signal = options?.signal;
      if (typeof tool?.execute !== "function" || !tool.name || signal?.aborted) return register(tool, { signal });
      const name = `${tool.name}`;
      if (tools.has(name)) throw new DOMException(`Tool already registered: ${name}`, "InvalidStateError");
      tools.set(name, tool);
      signal?.addEventListener("abort", () => tools.get(name) === tool && tools.delete(name) && changed());
      try {
        await register(tool, { signal });
      } catch (thrown) {
        signal?.throwIfAborted();
        if (/already registered/.test(`${thrown}`) && tools.delete(name)) throw thrown;
        // It is refused for its name, its lack of a description or the frame that it is in, and is listed from here.
        changed();
      }
    },

    async getTools() {
      // The polyfill has registered the forms that were there before this method was.
      const forms = (await list()).filter(({ name }) => !tools.has(name)).map((form) => ({ ...form, source: window }));
      const listed = [...forms, ...[...tools].map(([name, tool]) => describe(name, tool))];
      return listed.sort((a, b) => (a.name < b.name ? -1 : 1));
    },

    async executeTool(listed, input = {}, options) {
      const tool = tools.get(listed?.name);
      const json = typeof input === "string" ? input : JSON.stringify(input);
      if (!tool || (listed.source ?? listed.window) !== window) return execute(listed, json, options);
      const signal = options?.signal ?? new AbortController().signal;
      signal.throwIfAborted();
      const result = await new Promise((resolve, reject) => {
        signal.addEventListener("abort", () => reject(signal.reason));
        (async () => tool.execute(JSON.parse(json), { signal }))().then(resolve, (thrown) =>
          reject(new DOMException(`${thrown?.message ?? thrown}`, "UnknownError")),
        );
      });
      return Object(result) === result ? JSON.stringify(result) : `${result}`;
    },
  };
  for (const [key, member] of Object.entries(members)) provide(context, key, member);
  for (const type of ["toolactivated", "toolcancel"]) {
    provide(context, `on${type}`, null);
    context.addEventListener(type, (event) => Reflect.get(context, `on${type}`)?.call(context, event));
  }
}

function describe(name: string, tool: ScriptTool): ListedTool {
  const hints = ["readOnlyHint", "untrustedContentHint", "consequentialHint", "debugging"];
  const { annotations } = tool;
  return {
    name,
    title: `${tool.title ?? ""}`,
    description: `${tool.description ?? ""}`,
    inputSchema: copyOf(tool.inputSchema),
    outputSchema: copyOf(tool.outputSchema),
    annotations: annotations ? Object.fromEntries(hints.map((hint) => [hint, Boolean(annotations[hint])])) : null,
    origin,
    source: window,
    window,
  };
}

/** A schema that is not JSON costs no other tool its place in the list. */
function copyOf(schema: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(schema));
  } catch {
    return null;
  }
}
