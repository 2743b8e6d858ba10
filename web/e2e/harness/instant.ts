// A model for long runs. It parses and keeps nothing, so that it adds next to no time or memory.
import { buffer } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import { distFolder, type Site, startSite } from "./servers.ts";

export interface InstantSite extends Site {
  /** Makes the next run call `lookup` until its last turn, which says "Done." */
  script(turns: number, onRequest?: (body: Buffer) => void): void;
}

const words = "I will look the next order up and compare it with the last one.".split(/(?= )/);

/** Runs in the page. */
function setOptions(): void {
  const lookup = {
    name: "lookup",
    description: "Looks an order up.",
    inputSchema: { type: "object", properties: { order: { type: "integer" } }, required: ["order"] },
    annotations: { readOnlyHint: true },
    execute: ({ order }: { order: number }) => ({ order, note: `Order ${order} was packed and sent. `.repeat(32) }),
  };
  const model = { api: "openai-chat", baseURL: `${origin}/v1`, id: "instant", contextWindow: 1_000_000 };
  Object.assign(window, { options: { model, tools: [lookup], limits: { turns: 10_000 } } });
}

/** A page with Tabkeel, whose global `options` reach the model. */
export const instantPage = `<!doctype html><meta charset="utf-8"><script src="/tabkeel.js"></script><script>(${setOptions})()</script><body>`;

/** Serves the built files and the model on one origin. */
export async function startInstant(): Promise<InstantSite> {
  const site = await startSite(distFolder);
  let [left, serial] = [0, 0];
  let listener: ((body: Buffer) => void) | undefined;
  site.route("/v1/chat/completions", async (request, response) => {
    const body = await buffer(request);
    listener?.(body);
    const call = { name: "lookup", arguments: `{"order":${++serial}}` };
    // A request for a summary offers no tools, and is no turn.
    const calling = body.includes('"tools":[') && --left > 0;
    const deltas = calling
      ? [
          ...words.map((content) => ({ content })),
          { tool_calls: [{ index: 0, id: `call_${serial}`, type: "function", function: call }] },
        ]
      : [{ content: "Done." }];
    const chunks = [
      ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
      { choices: [{ index: 0, delta: {}, finish_reason: calling ? "tool_calls" : "stop" }] },
      { choices: [], usage: { prompt_tokens: body.length >> 2, completion_tokens: 25 } },
    ];
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`);
  });
  return {
    ...site,
    script(turns, onRequest) {
      [left, listener] = [turns, onRequest];
    },
  };
}

/** Starts the site and opens its page. */
export async function openInstant(page: Page): Promise<InstantSite> {
  const site = await startInstant();
  await page.goto(site.add("/", instantPage));
  return site;
}
