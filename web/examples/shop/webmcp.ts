// Two hooks are all that ties the shop to an agent. Neither knows about Tabkeel.
import { useEffect, useEffectEvent } from "react";

interface Tool<Args> {
  name: string;
  description: string;
  inputSchema: object;
  annotations?: { readOnlyHint?: boolean; consequentialHint?: boolean };
  execute(args: Args): unknown;
}

interface ModelContext {
  registerTool(tool: Tool<never>, options: { signal: AbortSignal }): unknown;
  provideContext?(snapshot: { name: string; description: string; data: unknown }): void;
}

const modelContext = () => (document as { modelContext?: ModelContext }).modelContext;

/** Offers a tool while the component is mounted. `execute` always sees the latest render. */
export function useTool<Args>({ execute, ...definition }: Tool<Args>): void {
  const run = useEffectEvent(execute);
  // Compared as text, so that a render does not register the same tool again.
  const text = JSON.stringify(definition);
  useEffect(() => {
    const mounted = new AbortController();
    modelContext()?.registerTool({ ...JSON.parse(text), execute: run }, { signal: mounted.signal });
    return () => mounted.abort();
  }, [text]);
}

/** Tells the agent about a piece of state, each time that it changes. */
export function useSnapshot(name: string, description: string, data: unknown): void {
  const text = JSON.stringify(data);
  useEffect(() => {
    modelContext()?.provideContext?.({ name, description, data: JSON.parse(text) });
  }, [name, description, text]);
}
