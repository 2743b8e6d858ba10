// The host's side of a trial. Playwright sends this function to the page as text, so it can import nothing.
import type { Agent } from "../sdk/agent.ts";

export interface Setup {
  options: object;
  /** The origins that the agent may reach. */
  origins: string[];
  /** What `web_search` looks through. */
  index: { title: string; url: string; text: string }[];
  /** Whether to start with every page, so that a run goes on after a navigation. */
  onLoad: boolean;
}

export interface Host {
  agent: Promise<Agent>;
  startAgent(workspace?: FileSystemDirectoryHandle): void;
  report(event: object): void;
  Tabkeel: { create(options: object): Promise<Agent> };
}

export function installHost({ options, origins, index, onLoad }: Setup): void {
  if (window !== top) return;
  const host = window as unknown as Host;
  const search = (query: string): object[] => {
    const terms = query.toLowerCase().match(/[a-z\d]{3,}|\p{sc=Han}/gu) ?? [];
    return index
      .map(({ title, url, text }) => ({ title, url, hits: terms.filter((term) => text.includes(term)).length }))
      .filter(({ hits }) => hits > 0)
      .sort((a, b) => b.hits - a.hits)
      .slice(0, 4)
      .map(({ title, url }) => ({ title, url }));
  };
  host.startAgent = (workspace) => {
    host.agent = host.Tabkeel.create({
      ...options,
      workspace,
      web: index.length > 0 ? { search } : undefined,
      approve: ({ tool, origin }: { tool: string; origin: string }) =>
        tool !== "propose_plan" && (!origin || origins.includes(origin)),
      answer: () => "I have nothing to add. Go by my first message.",
    }).then((agent) => {
      for (const type of ["agent_end", "tool_execution_update", "retry", "compaction"] as const) {
        agent.on(type, (event) => host.report(event));
      }
      return agent;
    });
  };
  if (onLoad) addEventListener("DOMContentLoaded", () => host.startAgent());
}
