import type { WebTabs } from "../../sdk/web";

export type Question = Parameters<WebTabs["ask"]>[0];
export type Reply = Awaited<ReturnType<WebTabs["ask"]>>;

/** Whether a question may change something, and so must never be sent twice. */
export function isAct({ method, body }: Question): boolean {
  if (method === "page") return !["read", "outline", "describe", "find"].includes(JSON.parse(body).action);
  return method !== "getTools";
}
