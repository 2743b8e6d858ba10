// Sorts a conversation's tool calls into sound, invalid and wrong-tool ones.
import type { Message } from "../sdk/types.gen.ts";
import type { Task } from "./task.ts";

export interface Call {
  /** For `tool_call`, the tool that it names. */
  tool: string;
  /** The envelope's code, if the call failed. */
  error?: string;
  verdict: "sound" | "invalid" | "wrong-tool";
}

/** These organise the work, and fit any task. */
const neutral = ["tool_search", "todo", "subagent", "subagent_control"];

export function textOf({ content }: Message): string {
  return content.map(({ text }) => text ?? "").join("");
}

function targetOf(name: string, args: string): string {
  try {
    return name === "tool_call" ? String(JSON.parse(args).name ?? name) : name;
  } catch {
    return name;
  }
}

export function callsOf(messages: Message[], task: Task): Call[] {
  const fitting = [...neutral, ...task.kind.fitting, ...(task.fitting ?? [])];
  return messages.flatMap(({ content }, index) =>
    content
      .filter(({ type }) => type === "tool_call")
      .map(({ id, name = "", arguments: args = "" }): Call => {
        // From here on, because some servers use an id again in a later reply.
        const result = messages.slice(index).find(({ callId }) => callId === id);
        const failure = result?.isError ? textOf(result) : "";
        const error = /"code":"(\w+)"/.exec(failure)?.[1];
        const tool = targetOf(name, args);
        const invalid = error === "invalid_arguments" || (error === "not_found" && /no tool/.test(failure));
        return { tool, error, verdict: invalid ? "invalid" : fitting.includes(tool) ? "sound" : "wrong-tool" };
      }),
  );
}
