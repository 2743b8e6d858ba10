import { expect, listen, test } from "./harness/index.ts";
import { validateRequests } from "./harness/validate.ts";

test("the harness notices a request that breaks its protocol's rules", async () => {
  const server = await listen((request, response) => request.resume().on("end", () => response.end()));
  const validate = validateRequests(server.url);
  const body = JSON.stringify({ model: "m", messages: [{ role: "tool", tool_call_id: "a", content: "x" }] });
  await fetch(`${server.url}/v1/chat/completions`, { method: "POST", body });
  await server.close();
  expect(validate).toThrow('no call waits for the result "a"');
});
