import { once } from "node:events";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import {
  acceptedContent,
  createMcpHandler,
  fromJsonSchema,
  inputRequired,
  McpServer,
} from "@modelcontextprotocol/server";

export const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** A server of the official SDK that speaks 2026-07-28 only, behind a bearer token. */
export function modernServer(token) {
  const state = { grown: false, cancelled: false };
  const text = (text) => ({ content: [{ type: "text", text }] });
  const tools = () => {
    const server = new McpServer({ name: "modern", version: "1" });
    const region = { type: "object", properties: { region: { type: "string", "x-mcp-header": "Region" } } };
    server.registerTool("stock.find", { inputSchema: fromJsonSchema(region) }, ({ region }) => ({
      content: [...text(region).content, { type: "image", mimeType: "image/png", data: pixel }],
    }));
    server.registerTool("book", {}, ({ mcpReq }) => {
      const said = acceptedContent(mcpReq.inputResponses, "form");
      if (said) return text(JSON.stringify(said));
      const requestedSchema = { type: "object", properties: { seats: { type: "integer" } }, required: ["seats"] };
      return inputRequired({
        inputRequests: { form: inputRequired.elicit({ message: "How many?", requestedSchema }) },
      });
    });
    server.registerTool("wait", {}, async ({ mcpReq }) => {
      const params = { progressToken: mcpReq._meta.progressToken, progress: 1, message: "Waiting" };
      await mcpReq.notify({ method: "notifications/progress", params });
      await once(mcpReq.signal, "abort");
      state.cancelled = true;
      return text("");
    });
    if (state.grown) server.registerTool("later", {}, () => text("here"));
    return server;
  };
  const handler = createMcpHandler(tools, { legacy: "reject" });
  const serve = async (request, response) => {
    response.setHeader("Access-Control-Allow-Origin", "*");
    response.setHeader("Access-Control-Allow-Headers", request.headers["access-control-request-headers"] ?? "");
    if (request.method === "OPTIONS") return response.writeHead(204).end();
    const { authorization } = request.headers;
    if (authorization !== `Bearer ${token}`) return response.writeHead(401).end(`{"error":"Not ${authorization}"}`);
    const gone = new AbortController();
    response.on("close", () => gone.abort());
    const { method, headers } = request;
    const body = method === "POST" ? await buffer(request) : undefined;
    const url = `http://${headers.host}${request.url}`;
    const answer = await handler.fetch(new Request(url, { method, headers, body, signal: gone.signal }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    if (answer.body) Readable.fromWeb(answer.body).pipe(response);
    else response.end();
  };
  const grow = () => {
    state.grown = true;
    handler.notify.toolsChanged();
  };
  return { serve, grow, state, close: handler.close };
}

/** Creates an agent that approves all, and answers a question with the first of `answers` whose key it holds. */
export async function startAgent(page, options, answers) {
  await page.evaluate(
    async ([options, answers]) => {
      Object.assign(window, { asked: [], events: [] });
      const answer = (question) => {
        window.asked.push(question);
        return Object.entries(answers).find(([key]) => question.question.includes(key))?.[1] ?? "Skip this field";
      };
      window.agent = await Tabkeel.create({ ...options, approve: () => true, answer });
      window.agent.on("*", (event) => window.events.push(event));
    },
    [options, answers],
  );
  return {
    call: (name, args = {}) => page.evaluate(([name, args]) => window.agent.call(name, args), [name, args]),
    labels: () => page.evaluate(async () => (await window.agent.tools()).map((tool) => tool.label)),
    problems: (name) => async () =>
      (await page.evaluate(() => window.agent.sources())).find((source) => source.name === name).problems.join(),
    updates: () => page.evaluate(() => window.events.flatMap((event) => event.update ?? [])),
  };
}
