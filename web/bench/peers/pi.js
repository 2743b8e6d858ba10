// The least of pi that runs an agent: one protocol, no list of providers.
import { Agent } from "@earendil-works/pi-agent-core";
import { streamSimple } from "@earendil-works/pi-ai/api/openai-completions";

/** Takes what Tabkeel.create takes. */
export function create({ model: { baseURL, id, contextWindow }, tools = [] }) {
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const model = { api: "openai-completions", provider: "own", baseUrl: baseURL, id, name: id, input: ["text"] };
  return new Agent({
    streamFn: (model, context, options) => streamSimple(model, context, { ...options, apiKey: "none" }),
    initialState: {
      systemPrompt: "You are an agent.",
      model: { ...model, cost, contextWindow, maxTokens: 4096, reasoning: false },
      tools: tools.map(({ name, description, inputSchema, execute }) => ({
        ...{ name, label: name, description, parameters: inputSchema },
        execute: async (_, args) => ({ content: [{ type: "text", text: JSON.stringify(await execute(args)) }] }),
      })),
    },
  });
}

/** Makes an agent wait for each message to be in IndexedDB: the least that saving as it goes can do. */
export async function saving(agent) {
  // Databases of one bucket share a log, whose upkeep would be charged to the next contender.
  const request = (await navigator.storageBuckets.open("pi")).indexedDB.open(crypto.randomUUID());
  request.onupgradeneeded = () => request.result.createObjectStore("messages", { autoIncrement: true });
  await new Promise((resolve) => request.addEventListener("success", resolve));
  agent.subscribe(async ({ type, message }) => {
    if (type !== "message_end") return;
    const transaction = request.result.transaction("messages", "readwrite");
    transaction.objectStore("messages").add(JSON.stringify(message));
    transaction.commit();
    await new Promise((resolve) => transaction.addEventListener("complete", resolve));
  });
  return agent;
}
