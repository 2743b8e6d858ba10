// The tools of every page, written as in February 2026: navigator.modelContext, hints as strings, {content} results.
import { daysLeft, kinds, requests } from "./leave.js";

const pages = { overview: "index.html", request: "request.html", sign: "sign.html" };

export function text(value) {
  return { content: [{ type: "text", text: JSON.stringify(value) }] };
}

export function shareState() {
  navigator.modelContext.provideContext({
    name: "leave",
    description: "The page that is open, and the requests that are not signed yet",
    data: { page: document.title, drafts: requests().filter(({ status }) => status === "draft") },
  });
}

navigator.modelContext.provideContext({
  tools: [
    {
      name: "get_balance",
      description: "Gives the days that are left of each kind of leave.",
      inputSchema: { type: "object", properties: {} },
      outputSchema: { type: "object", additionalProperties: { type: "number" } },
      annotations: { readOnlyHint: "true" },
      execute: () => text(Object.fromEntries(Object.keys(kinds).map((kind) => [kind, daysLeft(kind)]))),
    },
    {
      name: "open_page",
      description: "Opens a page, which has more tools: overview lists and withdraws, request drafts, sign sends.",
      inputSchema: {
        type: "object",
        properties: { page: { type: "string", enum: Object.keys(pages) } },
        required: ["page"],
      },
      annotations: { readOnlyHint: "true" },
      execute({ page }) {
        location.href = pages[page];
        return text({ opening: page });
      },
    },
  ],
});
shareState();
