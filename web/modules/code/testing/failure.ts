// Turns what a test threw into what a runner reports.
import { diff } from "@vitest/utils/diff";
import { inspect } from "@vitest/utils/display";
import type { Failure } from "./runner";

const frame: RegExp = /^\s+at |@.*:\d+:\d+$/;

/** Where the error has no frame in the user's code, `declared`, made where the test was, gives its place. */
export function failureOf(thrown: unknown, declared?: { stack?: string }): Failure {
  const stack = [thrown, declared].flatMap((error) => String(Object(error).stack ?? "").split("\n"));
  return { message: explain(thrown), stack: stack.filter((line) => frame.test(line)).join("\n") };
}

/** For a runner that has already worded the failure, with its frames among the lines. */
export function failureIn(text: string): Failure {
  const lines = plain(text).split("\n");
  const message = lines.filter((line) => !frame.test(line)).join("\n");
  return { message: message.trim(), stack: lines.filter((line) => frame.test(line)).join("\n") };
}

function explain(thrown: unknown): string {
  const { name, message, actual, expected, showDiff, cause } = Object(thrown) as Record<string, unknown>;
  if (typeof message !== "string") return `Threw ${inspect(thrown)}`;
  const compared = showDiff && (actual !== undefined || expected !== undefined);
  const difference = compared ? diff(expected, actual, { expand: false, contextLines: 2 }) : "";
  const because = typeof Object(cause).message === "string" ? `Cause: ${Object(cause).message}` : "";
  return plain([`${name ?? "Error"}: ${message}`, difference, because].filter(Boolean).join("\n"));
}

function plain(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are colour codes.
  const colourless = text.replace(/\x1b\[[\d;]+m/g, "");
  return colourless.replace(/\n\s*\n/g, "\n").trim();
}
