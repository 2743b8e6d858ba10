// Checks of the options that Go cannot make, because JSON would hide the mistake from it.

import { failure } from "../platform/failure";
import type { CreateOptions } from "./create-options";
import { expect, isObject } from "./expect";

/** A Worker would resolve a relative URL against its own script. The runtime refuses what is left unresolved. */
export function resolveServer<Server extends { url: string }>(server: Server): Server {
  // "example.com/mcp" is a forgotten scheme more often than a path, and its headers must not go to this site.
  const usable = typeof server?.url === "string" && !/^([\w-]+(\.[\w-]+)+(\/|$)|$)/.test(server.url);
  const url = usable && URL.parse(server.url, document.baseURI);
  return url ? { ...server, url: url.href } : server;
}

export function checkWeb(web: CreateOptions["web"]): void {
  expect(web === undefined || isObject(web), "web", "an object");
  const { search, browser, ...data } = web ?? {};
  expect(search === undefined || typeof search === "function", "web.search", "a function");
  expect(browser === undefined || typeof browser?.fetch === "function", "web.browser", "an object with a fetch method");
  refuseFunctions(data);
}

/** JSON drops a function unseen, which would hide a misspelt `approve` and widen a rule to every tool. */
export function refuseFunctions(data: object): void {
  JSON.stringify(data, (key: string, value: unknown): unknown => {
    if (typeof value !== "function") return value;
    throw failure(
      "invalid_arguments",
      `Tabkeel.create: ${key} is not an option that takes a function.`,
      "Check its spelling, or give plain data.",
    );
  });
}

/** A field that is blank by mistake would count as absent, and so allow everything. */
export function refuseBlankFields(policy: CreateOptions["policy"]): void {
  if (!Array.isArray(policy)) return;
  policy.forEach((rule, index) => {
    for (const [field, value] of Object.entries(rule ?? {})) {
      expect(rule.action !== "allow" || Boolean(value), `policy[${index}].${field}`, "given a value, or left out");
    }
  });
}
