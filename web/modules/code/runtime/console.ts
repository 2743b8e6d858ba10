// Captures what a program prints, formatted as Node formats it.
import { format, type InspectOptions, inspect } from "node-inspect-extracted";
import { headChars, tailChars } from "../protocol";

/** Sends the start at once, so that it outlives an endless loop, and holds the end until it is asked for. */
export class Output {
  #send: (text: string) => void;
  #written: number = 0;
  #tail: string = "";

  constructor(send: (text: string) => void) {
    this.#send = send;
  }

  write(text: string): void {
    const head = text.slice(0, Math.max(0, headChars - this.#written));
    if (head) this.#send(head);
    this.#written += text.length;
    this.#tail += text.slice(head.length);
    if (this.#tail.length > 2 * tailChars) this.#tail = this.#tail.slice(-tailChars);
  }

  tail(): string {
    const lost = this.#written - headChars - tailChars;
    return lost > 0 ? `\n[${lost} characters are left out]\n${this.#tail.slice(-tailChars)}` : this.#tail;
  }
}

export function createConsole(output: Output): object {
  const counts = new Map<string, number>();
  const starts = new Map<string, number>();
  let indent = "";
  const print = (text: string): void => output.write(`${indent ? text.replace(/^/gm, indent) : text}\n`);
  const log = (...values: unknown[]): void => print(format(...values));
  const group = (...label: unknown[]): void => {
    if (label.length > 0) log(...label);
    indent += "  ";
  };
  const timeLog = (label: string = "default"): void =>
    print(`${label}: ${(performance.now() - (starts.get(label) ?? Number.NaN)).toFixed(3)}ms`);
  return {
    ...console,
    ...Object.fromEntries(["log", "info", "debug", "warn", "error", "dirxml"].map((name) => [name, log])),
    dir: (value: unknown, options?: InspectOptions) => print(inspect(value, options)),
    trace: (...values: unknown[]) => print(`Trace: ${format(...values)}${new Error().stack?.replace(/^.*/, "")}`),
    assert: (holds: unknown, ...values: unknown[]) => {
      if (!holds) print(values.length > 0 ? `Assertion failed: ${format(...values)}` : "Assertion failed");
    },
    table: (data: unknown, columns?: string[]) => (isObject(data) ? print(table(data, columns)) : log(data)),
    group,
    groupCollapsed: group,
    groupEnd: () => {
      indent = indent.slice(2);
    },
    count: (label: string = "default") => {
      counts.set(label, (counts.get(label) ?? 0) + 1);
      print(`${label}: ${counts.get(label)}`);
    },
    countReset: (label: string = "default") => void counts.delete(label),
    time: (label: string = "default") => void starts.set(label, performance.now()),
    timeLog,
    timeEnd: timeLog,
  };
}

function table(data: object, columns?: string[]): string {
  const entries = data instanceof Map || data instanceof Set ? [...data].entries() : Object.entries(data);
  const rows = Array.from<[unknown, unknown], [string, Record<string, unknown>]>(entries, ([index, row]) => [
    String(index),
    isObject(row) ? row : { Values: row },
  ]);
  const names = columns ?? [...new Set(rows.flatMap(([, row]) => Object.keys(row)))];
  const cell = (row: Record<string, unknown>, name: string): string =>
    name in row ? inspect(row[name], { depth: 0, breakLength: Number.POSITIVE_INFINITY }) : "";
  const cells = [
    ["(index)", ...names],
    ...rows.map(([index, row]) => [index, ...names.map((name) => cell(row, name))]),
  ];
  const widths = cells[0].map((_, column) => cells.reduce((most, row) => Math.max(most, row[column].length), 0));
  const [head, ...body] = cells.map((row) => `│ ${row.map((text, at) => text.padEnd(widths[at])).join(" │ ")} │`);
  const rule = ([left, middle, right]: string): string =>
    left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  return [rule("┌┬┐"), head, rule("├┼┤"), ...body, rule("└┴┘")].join("\n");
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
