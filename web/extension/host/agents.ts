// The agents of the offscreen document: one for each open conversation, however many panels show it.

import type { Agent } from "../../sdk/agent";
import type { CreateOptions } from "../../sdk/create-options";
import { isActive } from "../../ui/chat/progress";
import { activityOf } from "./activity";
import { type Attachment, Live, type Viewer } from "./live";

export { storedModel } from "./models";

/** An agent is closed once two looks in a row have found it idle, and shown by nobody. */
const LOOK_MS = 2000;

const agents: Set<Live> = new Set();

function inTurn<Result>(step: () => Promise<Result>): Promise<Result> {
  return navigator.locks.request("tabkeel/agents", step) as Promise<Result>;
}

async function holds({ place }: Live, { workspace = "default", conversation }: CreateOptions): Promise<boolean> {
  if (place.conversation !== conversation) return false;
  if (typeof workspace === "string" || typeof place.workspace === "string") return workspace === place.workspace;
  return workspace.isSameEntry(place.workspace);
}

async function close(live: Live): Promise<void> {
  agents.delete(live);
  await live.agent.close();
}

async function findOrStart(options: CreateOptions): Promise<Live> {
  for (const live of agents) {
    if (!(await holds(live, options))) continue;
    // A runtime that has died makes way for a new one.
    if (await live.agent.tools().catch(() => undefined)) return live;
    await close(live);
  }
  const live = await Live.start(options);
  agents.add(live);
  void closeWhenIdle(live);
  return live;
}

async function closeWhenIdle(live: Live): Promise<void> {
  for (let idleLooks = 0; agents.has(live); ) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
    await inTurn(async () => {
      const busy = live.wanted || (await live.agent.subagents.list().catch(() => [])).some(isActive);
      idleLooks = busy ? 0 : idleLooks + 1;
      if (idleLooks >= 2 && agents.has(live)) await close(live);
    });
  }
}

/**
 * An agent with the extension's tools, which side panels can attach to. Its approvals and questions wait
 * for a panel, and show on the badge. `approve` and `answer` are asked beside the panels: the first to
 * answer counts, and then the others' signals end. `close` lets go of the agent, which is closed once
 * it is idle and no panel shows it.
 */
export function open(options: CreateOptions): Promise<Agent> {
  return inTurn(async () => {
    const live = await findOrStart(options);
    const held = new AbortController();
    live.hold(options, held.signal);
    return { ...live.agent, close: async (): Promise<void> => held.abort() };
  });
}

/** Shows a conversation to a side panel until `left`. The options count only if its agent has to be started. */
export function attach(options: CreateOptions, viewer: Viewer, left: AbortSignal): Promise<Attachment> {
  return inTurn(async () => (await findOrStart(options)).show(viewer, left, activityOf(options.conversation)?.end));
}
