// Stands between the page and the endpoint, which then needs no CORS headers. The page never has the key.
import { randomUUID } from "node:crypto";
import { request as http } from "node:http";
import { request as https } from "node:https";
import { pipeline } from "node:stream";
import { listen, type Server } from "../e2e/harness/servers.ts";

export interface Forwarder extends Server {
  /** The page's `baseURL`. */
  baseURL: string;
  /** The page's `apiKey`: a stand-in, which becomes the key in whichever header the protocol puts it. */
  apiKey?: string;
}

export async function startForwarder(baseURL: string, key: string, pageOrigin: string): Promise<Forwarder> {
  const target = new URL(baseURL);
  const standIn = randomUUID();
  const cors = {
    "access-control-allow-origin": pageOrigin,
    "access-control-expose-headers": "*",
  };
  const server = await listen((request, response) => {
    if (request.headers.origin !== pageOrigin) return response.writeHead(403).end();
    if (request.method === "OPTIONS") {
      const asked = request.headers["access-control-request-headers"] ?? "";
      return response.writeHead(204, { ...cors, "access-control-allow-headers": asked }).end();
    }
    const headers = Object.fromEntries(
      Object.entries(request.headers)
        .filter(([name]) => !/^(host|origin|referer|cookie|connection|sec-.*)$/.test(name))
        .map(([name, value]) => [name, String(value).replace(standIn, () => key)]),
    );
    // Not fetch: it gives up on a server that takes five minutes over a prompt.
    const send = target.protocol === "https:" ? https : http;
    const onward = send(
      target.origin,
      { method: request.method, path: request.url, headers, agent: false },
      (answer) => {
        response.writeHead(answer.statusCode ?? 502, { ...answer.headers, ...cors });
        pipeline(answer, response, () => {});
      },
    );
    onward.on("error", ({ message }) => {
      if (response.headersSent) response.destroy();
      else response.writeHead(502, cors).end(JSON.stringify({ error: { message } }));
    });
    response.on("close", () => onward.destroy());
    request.pipe(onward);
  });
  return { ...server, baseURL: server.url + target.pathname + target.search, apiKey: key ? standIn : undefined };
}
