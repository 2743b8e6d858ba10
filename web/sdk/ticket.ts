// What a page leaves for the next in sessionStorage, which only this tab and origin read.
// wasm/page/ticket.go says what the fields mean, and judges whether the run goes on.
import type { Arrival } from "./types.gen";

export interface Ticket {
  type: NavigationType;
  workspace: string;
  conversation: string;
  from: number;
  calls: string[];
  answers: Record<string, string>;
  /** An agent of this page has it. One that replaces that agent, on the same conversation, may have it too. */
  taken?: boolean;
}

const KEY = "tabkeel/navigation";

/** A query or fragment may hold a token, or a password from a GET form. */
export function placeOf(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

export function leaveTicket(ticket: Ticket): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ ...ticket, format: 1, time: Date.now() }));
  } catch {
    // Without sessionStorage the run is resumed by hand.
  }
}

/** Takes the ticket at once, so that of two agents that start together only the first has it. */
export function takeTicket(workspace: string, conversation: string | undefined, reached: string): Arrival | undefined {
  try {
    const left: Ticket | null = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
    if (left?.workspace !== workspace || ((conversation || left.taken) && conversation !== left.conversation)) return;
    const ticket = JSON.stringify({ ...left, taken: true });
    sessionStorage.setItem(KEY, ticket);
    addEventListener("pagehide", dropTakenTicket, { once: true });
    return { ticket, reached, url: placeOf(location.href) };
  } catch {
    return undefined; // As above.
  }
}

export function dropTakenTicket(): void {
  if (JSON.parse(sessionStorage.getItem(KEY) ?? "null")?.taken) sessionStorage.removeItem(KEY);
}
