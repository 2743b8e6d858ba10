// main-world.js: the embed's modelContext and its stand-in, among the page's own scripts, where alone
// a polyfill's tools can be seen. It has no privilege, so a page that tampers with it gains none.
import { installProbe } from "../../page/dom/effects/probe";
import { watchListeners } from "../../page/dom/listeners";
import { watchPasswords } from "../../page/dom/passwords";
import { adaptForm } from "../../page/forms/adapt";
import { installModelContext } from "../../page/webmcp/install";
import { createStandIn } from "../../page/webmcp/standin";
import { abortable, publish } from "./bundle";

export type MainWorld = Record<"getTools" | "executeTool", (body: string, call: string) => Promise<string>> & {
  /** Makes the page's scripts tell an action of their timers, requests and dialogs. */
  probe(): void;
};

publish((): MainWorld => {
  installModelContext();
  watchPasswords();
  watchListeners();
  const standIn = createStandIn({
    // The arguments of a frame's tool would go to another origin than the one that was approved.
    adapt: (tool) => (tool.origin === location.origin ? adaptForm(tool, () => {}) : undefined),
    callExposed: () => Promise.reject(new Error("The extension offers no tools to pages.")),
    closed: new AbortController().signal,
  });
  return {
    probe: installProbe,
    getTools: (body, call) => abortable(call, (signal) => standIn.getTools(body, signal)),
    executeTool: (body, call) => abortable(call, (signal) => standIn.executeTool(body, signal)),
  };
});
