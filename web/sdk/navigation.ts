// Tells an agent of its page's comings and goings, so that a run can cross pages. wasm/page decides whether and when it goes on.
import type { Agent } from "./agent";
import { Departure } from "./departure";
import type { Port } from "./port";
import { dropTakenTicket, leaveTicket, takeTicket } from "./ticket";
import type { Arrival } from "./types.gen";

export class PageChanges {
  readonly departure: Departure = new Departure();
  /** What the last page left for this agent. */
  readonly arrival: Arrival | undefined;
  readonly #workspace: string;

  constructor(workspace: string | FileSystemHandle, conversation: string | undefined) {
    this.#workspace = typeof workspace === "string" ? `opfs:${workspace}` : `folder:${workspace.name}`;
    const [entry] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    this.arrival = takeTicket(this.#workspace, conversation, entry?.type ?? "");
  }

  async follow(agent: Agent, port: Port, end: () => Promise<void>, closed: AbortSignal): Promise<void> {
    const { departure } = this;
    const until = { signal: closed };
    const { navigation } = globalThis as { navigation?: Navigation };
    navigation?.addEventListener("navigate", (event) => departure.begin(event), until);
    // The page cancelled the navigation, or its router made it one within the document.
    navigation?.addEventListener("navigateerror", () => departure.cancel(), until);
    navigation?.addEventListener("navigatesuccess", () => departure.cancel(), until);
    agent.on("agent_end", () => departure.endRun());
    const onHide = ({ persisted }: PageTransitionEvent): void => {
      const ticket = departure.ticket(this.#workspace);
      if (ticket) leaveTicket(ticket);
      if (!ticket || !persisted) return;
      // Thawed from the back/forward cache, this run would go on a second time.
      addEventListener("pageshow", () => location.reload(), { once: true });
      void end();
      port.end(new Error("The run has moved to the next page."));
    };
    const onShow = ({ persisted }: PageTransitionEvent): void => {
      if (persisted) void arrive(agent, port, takeTicket(this.#workspace, undefined, "back_forward"));
    };
    addEventListener("pagehide", onHide, until);
    addEventListener("pageshow", onShow, until);
    await arrive(agent, port, this.arrival);
  }
}

/** Resolves before the run goes on, so that the host can listen first. */
async function arrive(agent: Agent, port: Port, arrival: Arrival | undefined): Promise<void> {
  // If another tab has taken the run over, or storage is full, `state()` and the next run say so.
  if (!arrival || !(await port.call("navigation.arrive", arrival).catch(() => false))) return;
  const stopListening = agent.on("agent_start", dropTakenTicket);
  // An agent that is closed first leaves the ticket for the one that replaces it.
  void port
    .call("navigation.goOn")
    .then(dropTakenTicket, () => {})
    .finally(stopListening);
}
