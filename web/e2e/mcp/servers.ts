// The two official MCP servers, on loopback.
import { fork } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import {
  acceptedContent,
  createMcpHandler,
  fromJsonSchema,
  inputRequired,
  McpServer,
} from "@modelcontextprotocol/server";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** The 2025 reference server. Its environment is empty, since one of its tools prints that. */
export async function startEverything(port = 0) {
  const script = path(
    "../../../node_modules/@modelcontextprotocol/server-everything/dist/transports/streamableHttp.js",
  );
  const child = fork(script, [String(port)], {
    env: {},
    execArgv: ["--import", new URL("./loopback.mjs", import.meta.url).href],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const exited = once(child, "exit");
  const [bound] = await once(child, "message");
  const close = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  return { origin: `http://${bound.address}:${bound.port}`, port: bound.port, close };
}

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
