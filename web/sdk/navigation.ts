// Carries a run over a navigation that one of its tools began. The other half is wasm/api/navigation.go.

import { messageOf } from "../platform/failure";
import type { Agent } from "./agent";
import type { Handlers, Port } from "./port";
import type { HostMethods } from "./types.gen";

type Step = HostMethods["step"]["params"];

/** What a page leaves in sessionStorage, which only this tab and origin read. */
interface Ticket {
  format: 1;
  time: number;
  /** How the page left: "push", "replace", "reload" or "traverse". */
  type: string;
  workspace: string;
  conversation: string;
  from: number;
  calls: string[];
  answers: Record<string, string>;
  /** An agent of this page has it. One that replaces that agent, on the same conversation, may have it too. */
  taken?: boolean;
}

const KEY = "tabkeel/navigation";
/** How long after a tool's result a navigation is still the tool's: apps show "Saved" first. */
const GRACE_MS = 3000;
/** A download or a 204 ends a navigation without any event. */
const HOLD_MS = 15_000;
/** The last answers of tools, up to this many and this long, travel with the ticket. */
const MAX_ANSWERS = 16;
const MAX_ANSWER = 64 << 10;
const VALID_MS = 60_000;
/** The new page's tools count as registered when none has changed for this long. */
const QUIET_MS = 300;
const FIRST_TOOL_MS = 2000;
const SETTLE_MS = 10_000;

/** A query or fragment may hold a token, or a password from a GET form. */
function placeOf(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

function pause(ms: number, signal?: AbortSignal): Promise<void> {
  const over = AbortSignal.any([AbortSignal.timeout(ms), ...(signal ? [signal] : [])]);
  return new Promise((resolve) => (over.aborted ? resolve() : over.addEventListener("abort", () => resolve())));
}

/** Takes the ticket that is meant for an agent. `reached` is how this page came to be shown. */
function takeTicket(workspace: string, conversation: string | undefined, reached = ""): Ticket | undefined {
  try {
    const ticket: Ticket | null = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
    if (ticket?.format !== 1 || ticket.workspace !== workspace) return undefined;
    if ((conversation || ticket.taken) && conversation !== ticket.conversation) return undefined;
    sessionStorage.removeItem(KEY);
    // Otherwise it is the person who reloaded or went back.
    const types = { reload: ["reload"], back_forward: ["traverse"] }[reached];
    if (Date.now() - ticket.time > VALID_MS || types?.includes(ticket.type) === false) return undefined;
    sessionStorage.setItem(KEY, JSON.stringify({ ...ticket, taken: true }));
    addEventListener("pagehide", dropTaken, { once: true });
    return ticket;
  } catch {
    return undefined; // Without sessionStorage the run is resumed by hand.
  }
}

function dropTaken(): void {
  if (JSON.parse(sessionStorage.getItem(KEY) ?? "null")?.taken) sessionStorage.removeItem(KEY);
}

/** One agent's part in a run that crosses pages. */
export class Journey {
  /** The conversation to open: the one that was asked for, or else the one that has arrived. */
  readonly conversation: string | undefined;
  readonly #workspace: string;
  readonly #ticket: Ticket | undefined;
  /** The run's last step, while there is a run. */
  #step: Step | undefined;
  readonly #calls: Set<string> = new Set();
  readonly #answers: Map<string, string> = new Map();
  #asking: number = 0;
  #lastResult: number = Number.NEGATIVE_INFINITY;
  #leaving: { url: string; type: string; calls: string[]; stay: AbortController } | undefined;

  constructor(workspace: string | FileSystemHandle, conversation: string | undefined) {
    this.#workspace = typeof workspace === "string" ? `opfs:${workspace}` : `folder:${workspace.name}`;
    const [entry] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    this.#ticket = takeTicket(this.#workspace, conversation, entry?.type);
    this.conversation = this.#ticket?.conversation ?? conversation;
  }

  handlers(others: Omit<Handlers, "step">): Handlers {
    return {
      ...others,
      // A call that waits for approval has not run, so it is not why the page leaves.
      approve: async (request, signal) => {
        this.#asking++;
        try {
          return await others.approve(request, signal);
        } finally {
          this.#asking--;
        }
      },
      execute: (call, signal) => this.watch(call.callId, async () => others.execute(call, signal)),
      step: (step, signal) => this.#take(step, signal),
    };
  }

  /** Runs a tool and keeps its answer, since a page can unload before the runtime has stored it. */
  async watch<Result>(call: string, execute: () => Promise<Result>): Promise<Result> {
    const keep = (answer: object): void => {
      const json = this.#calls.has(call) && JSON.stringify(answer);
      if (json && json.length <= MAX_ANSWER) this.#answers.set(call, json);
      for (const old of [...this.#answers.keys()].slice(0, -MAX_ANSWERS)) this.#answers.delete(old);
    };
    const running = execute();
    await running
      .then(
        (result) => keep({ result }),
        (thrown) => keep({ error: Object(thrown).message ?? messageOf(thrown) }),
      )
      .catch(() => {}); // An answer that is not JSON is the caller's to report.
    return running;
  }

  /** Watches for the page to leave, and goes on with a run that has arrived. */
  async follow(agent: Agent, port: Port, end: () => Promise<void>, closed: AbortSignal): Promise<void> {
    const until = { signal: closed };
    const { navigation } = globalThis as { navigation?: Navigation };
    navigation?.addEventListener("navigate", (event) => this.#onNavigate(event), until);
    // The page cancelled the navigation, or its router made it one within the document.
    for (const type of ["navigateerror", "navigatesuccess"]) {
      navigation?.addEventListener(type, () => this.#stay(), until);
    }
    agent.on("agent_end", () => {
      this.#step = undefined;
      this.#lastResult = Number.NEGATIVE_INFINITY;
      this.#stay();
    });
    const onHide = ({ persisted }: PageTransitionEvent): void => {
      if (!this.#leaveTicket() || !persisted) return;
      // Thawed from the back/forward cache, this run would go on a second time.
      addEventListener("pageshow", () => location.reload(), { once: true });
      void end();
      port.end(new Error("The run has moved to the next page."));
    };
    globalThis.addEventListener("pagehide", onHide, until);
    const onShow = ({ persisted }: PageTransitionEvent): void => {
      if (persisted) void arrive(agent, port, takeTicket(this.#workspace, undefined, "back_forward"));
    };
    globalThis.addEventListener("pageshow", onShow, until);
    await arrive(agent, port, this.#ticket);
  }

  async #take(step: Step, signal: AbortSignal): Promise<string> {
    this.#step = step;
    if (step.done) {
      this.#calls.delete(step.call ?? "");
      this.#lastResult = performance.now();
      return this.#leaving?.stay.signal.aborted === false ? this.#leaving.url : "";
    }
    while (this.#leaving && !this.#leaving.stay.signal.aborted && !signal.aborted) {
      const { stay } = this.#leaving;
      await pause(HOLD_MS, AbortSignal.any([stay.signal, signal]));
      stay.abort();
      // A navigation that replaces another begins right after that one's error.
      await pause(0);
    }
    // Some vendors use a call's id again in a later reply.
    this.#answers.delete(step.call ?? "");
    if (step.call && !signal.aborted) this.#calls.add(step.call);
    return "";
  }

  #onNavigate(event: NavigateEvent): void {
    const { url, sameDocument } = event.destination;
    if (sameDocument || event.downloadRequest !== null || !/^https?:/.test(url)) return;
    this.#stay();
    const calls = this.#asking > 0 ? [] : [...this.#calls];
    // Of what a person does, only submitting the form that the agent filled belongs to a call.
    const source = event.sourceElement;
    const form = source instanceof HTMLFormElement ? source : (source as HTMLButtonElement | null)?.form;
    const byTool = event.userInitiated
      ? form?.matches("[toolname]")
      : calls.length > 0 || performance.now() - this.#lastResult < GRACE_MS;
    if (!this.#step || !byTool) return;
    this.#leaving = { url: placeOf(url), type: event.navigationType, calls, stay: new AbortController() };
  }

  #stay(): void {
    this.#leaving?.stay.abort();
    this.#leaving = undefined;
  }

  #leaveTicket(): boolean {
    if (!this.#step || !this.#leaving) return false;
    const { conversation, from } = this.#step;
    const { type, calls } = this.#leaving;
    const answers = Object.fromEntries(this.#answers);
    const ticket: Ticket = {
      format: 1,
      time: Date.now(),
      type,
      workspace: this.#workspace,
      conversation,
      from,
      calls,
      answers,
    };
    try {
      sessionStorage.setItem(KEY, JSON.stringify(ticket));
    } catch {
      // The run is resumed by hand.
    }
    return true;
  }
}

/** Records where the run has come to. It goes on later, so that the host can listen first. */
async function arrive(agent: Agent, port: Port, ticket: Ticket | undefined): Promise<void> {
  if (!ticket) return;
  const { conversation, from, calls, answers } = ticket;
  const arrival = { conversation, from, calls, answers, url: placeOf(location.href) };
  // If another tab has taken the run over, or storage is full, `state()` and the next run say so.
  if (!(await port.call("navigation.arrive", arrival).catch(() => false))) return;

  let wanted = true;
  let changed = performance.now();
  const { abort } = agent;
  agent.abort = (): Promise<void> => {
    wanted = false;
    dropTaken();
    return abort();
  };
  const listening = [
    agent.on("tools", () => {
      changed = performance.now();
    }),
    agent.on("agent_start", () => {
      wanted = false;
      dropTaken();
    }),
  ];
  const goOn = async (): Promise<void> => {
    for (const began = changed; wanted && performance.now() - began < SETTLE_MS; ) {
      const hasTools = (await agent.tools()).some(({ source }) => source === "webmcp" || source === "host");
      await pause(QUIET_MS / 3);
      if (document.readyState !== "complete") changed = performance.now();
      // A busy port is a host that is still reading the conversation to draw it.
      if (!port.busy && performance.now() - changed >= (hasTools ? QUIET_MS : FIRST_TOOL_MS)) break;
    }
    if (wanted) await port.call("navigation.goOn", arrival);
  };
  // It fails only if the agent was closed, or another run came first.
  void goOn()
    .catch(() => {})
    .finally(() => {
      for (const off of listening) off();
    });
}
