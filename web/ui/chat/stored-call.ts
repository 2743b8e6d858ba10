import type { Block, Envelope, Message } from "../../sdk/types.gen";

/** A call's arguments. Those that are no JSON stay the text that the model wrote. */
export function argumentsOf(call: Block): unknown {
  try {
    return JSON.parse(call.arguments || "{}");
  } catch {
    return call.arguments;
  }
}

/** A stored result is its envelope on one line, and below that the `text` of its data. */
export function resultOf({ content, isError }: Message): Envelope {
  const text = content?.[0]?.text ?? "";
  const [line = ""] = text.split("\n", 1);
  const body = text.slice(line.length + 1);
  try {
    const { data, error } = JSON.parse(line);
    if (!isError) return { ok: true, data: body ? { ...data, text: body } : data };
    const { code, message, hint = "" } = error;
    if ([code, message, hint].every((field) => typeof field === "string")) return { ok: false, error };
  } catch {
    // An imported conversation may hold any text, which is then shown as it is.
  }
  if (!isError) return { ok: true, data: text };
  return { ok: false, error: { code: "failed", message: text, hint: "", retryable: false } };
}
