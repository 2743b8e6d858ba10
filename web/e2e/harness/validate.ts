import { execFileSync } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const validator = join(root, ".cache", "validate");
const modelPath = /(\/chat\/completions|\/responses|\/messages|:streamGenerateContent)(\?|$)/;
let built = false;

/**
 * Records each model request to a server of this process as it was on the wire (aimock's journal rewrites them).
 * The function that it returns stops recording, and throws if one breaks its protocol's rules.
 */
export function validateRequests(serverURL: string): () => void {
  const requests: { url?: string; body: string }[] = [];
  const record = (message: unknown) => {
    const { request } = message as { request: IncomingMessage };
    if (request.method !== "POST" || request.socket.localPort !== Number(new URL(serverURL).port)) return;
    if (!modelPath.test(request.url ?? "")) return;
    // A "data" listener would drain the body before the server reads it.
    const push = request.push.bind(request);
    const chunks: Buffer[] = [];
    request.push = (chunk: Buffer | null) => {
      if (chunk) chunks.push(Buffer.from(chunk));
      else requests.push({ url: request.url, body: Buffer.concat(chunks).toString() });
      return push(chunk);
    };
  };
  subscribe("http.server.request.start", record);

  return () => {
    unsubscribe("http.server.request.start", record);
    if (requests.length === 0) return;
    if (!built) execFileSync("go", ["build", "-o", validator, "./wasm/llm/llmtest/validate"], { cwd: root });
    built = true;
    execFileSync(validator, { input: JSON.stringify(requests), stdio: "pipe" });
  };
}
