// node:console. The global console writes through `process.stdout`, where a test may be listening.
import { formatWithOptions, type InspectOptions, inspect } from "node-inspect-extracted";
import { invalidType } from "./errors";

type Sink = { write(text: string): unknown };

interface Options {
  stdout: Sink;
  stderr?: Sink;
  inspectOptions?: InspectOptions;
  groupIndentation?: number;
}

const now = performance.now.bind(performance);

/** Each instance has its own bound methods. The prototype has them too, for the classes that extend it. */
export function Console(this: object | undefined, first: Sink | Options, stderr?: Sink): object {
  const options = first && "write" in first ? { stdout: first, stderr } : first;
  if (typeof options?.stdout?.write !== "function") throw invalidType("stdout", "a writable stream", options?.stdout);
  const self = this instanceof Console ? this : Object.create(Console.prototype);
  const methods = methodsFor(options);
  own.set(self, methods);
  for (const name of Object.keys(methods)) {
    self[name] = self[name] === Console.prototype[name] ? methods[name] : self[name].bind(self);
  }
  return self;
}

const own: WeakMap<object, Record<string, (...values: never[]) => void>> = new WeakMap();
for (const name of Object.keys(methodsFor({ stdout: { write() {} } }))) {
  Console.prototype[name] = function (this: object, ...values: never[]): void {
    own.get(this)?.[name](...values);
  };
}

export function createConsole(process: NodeJS.Process): object {
  const through = (name: "stdout" | "stderr"): Sink => ({ write: (text) => process[name].write(text) });
  const console = Console.call(undefined, through("stdout"), through("stderr"));
  return Object.defineProperties(Object.assign(console, { Console }), {
    _stdout: { get: () => process.stdout, configurable: true },
    _stderr: { get: () => process.stderr, configurable: true },
  });
}

function methodsFor(options: Options): Record<string, (...values: never[]) => void> {
  const { stdout, stderr = stdout, inspectOptions = {}, groupIndentation = 2 } = options;
  const counts = new Map<string, number>();
  const starts = new Map<string, number>();
  let indent = "";
  const format = (values: unknown[]): string => formatWithOptions(inspectOptions, ...values);
  const print = (text: string, to: Sink = stdout): void =>
    void to.write(`${indent ? text.replace(/^/gm, indent) : text}\n`);
  const log = (...values: unknown[]): void => print(format(values));
  const error = (...values: unknown[]): void => print(format(values), stderr);
  const group = (...label: unknown[]): void => {
    if (label.length > 0) log(...label);
    indent += " ".repeat(groupIndentation);
  };
  const timeLog = (label: string = "default", ...values: unknown[]): void => {
    const start = starts.get(label);
    if (start === undefined) error(`Warning: No such label '${label}'`);
    else log("%s: %sms", label, (now() - start).toFixed(3), ...values);
  };
  // Without a terminal or an inspector, these do nothing in Node either.
  const idle = ["clear", "profile", "profileEnd", "timeStamp"].map((name) => [name, (): void => {}]);
  return {
    ...Object.fromEntries(idle),
    ...{ log, info: log, debug: log, dirxml: log, error, warn: error, group, groupCollapsed: group, timeLog },
    dir: (value: unknown, how?: InspectOptions) => print(inspect(value, { customInspect: false, ...how })),
    trace: (...values: unknown[]) => error(`Trace: ${format(values)}${new Error().stack?.replace(/^.*/, "")}`),
    assert: (holds: unknown, ...values: unknown[]) => {
      if (!holds) error(values.length > 0 ? `Assertion failed: ${format(values)}` : "Assertion failed");
    },
    table: (data: unknown, columns?: string[]) => (isObject(data) ? print(table(data, columns)) : log(data)),
    groupEnd: () => {
      indent = indent.slice(groupIndentation);
    },
    count: (label: string = "default") => {
      counts.set(label, (counts.get(label) ?? 0) + 1);
      print(`${label}: ${counts.get(label)}`);
    },
    countReset: (label: string = "default") => void counts.delete(label),
    time: (label: string = "default") => void starts.set(label, now()),
    timeEnd: (label: string = "default") => {
      timeLog(label);
      starts.delete(label);
    },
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
