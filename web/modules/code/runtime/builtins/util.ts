// node:util.
import { format, formatWithOptions, inspect, stripVTControlCharacters } from "node-inspect-extracted";
import { isDeepEqual } from "./equality";
import { type Callable, checkFunction, coded, invalidType, invalidValue } from "./errors";
import { lacking } from "./limits";
import { types } from "./types";
import { TextDecoder, TextEncoder } from "./web-globals";

type Values = Record<string, unknown>;
type Parsing = {
  args?: string[];
  options?: Record<string, { type: string }>;
  allowNegative?: boolean;
  tokens?: boolean;
};

const custom: symbol = Symbol.for("nodejs.util.promisify.custom");

function promisify(original: unknown): unknown {
  checkFunction("original", original);
  if (Reflect.get(original, custom)) return Reflect.get(original, custom);
  function promised(this: unknown, ...values: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      (original as Callable).call(this, ...values, (error: unknown, value: unknown) =>
        error ? reject(error) : resolve(value),
      );
    });
  }
  Object.defineProperty(promised, custom, { value: promised, configurable: true });
  return Object.defineProperties(promised, Object.getOwnPropertyDescriptors(original));
}

function callbackify(original: unknown): Callable {
  checkFunction("original", original);
  return function (this: unknown, ...values: unknown[]): void {
    const callback = values.pop();
    checkFunction("last argument", callback);
    const falsy = (reason: unknown): Error =>
      Object.assign(coded(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value"), { reason });
    (original.apply(this, values) as Promise<unknown>).then(
      (value) => process.nextTick(callback.bind(this), null, value),
      (error) => process.nextTick(callback.bind(this), error || falsy(error)),
    );
  };
}

function inherits(child: Callable, parent: Callable): void {
  checkFunction("ctor", child);
  if (!parent?.prototype) throw invalidType("superCtor", "of type function", parent);
  Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

function deprecate(original: Callable, message: string, code?: string): Callable {
  let warned = false;
  const warn = (): void => {
    if (!warned) process.emitWarning(message, "DeprecationWarning", code);
    warned = true;
  };
  return new Proxy(original, {
    apply: (...call) => warn() ?? Reflect.apply(...call),
    construct: (...call) => warn() ?? Reflect.construct(...call),
  });
}

function debuglog(section: string): Callable {
  const sections = (process.env.NODE_DEBUG ?? "").toLowerCase().split(",");
  const enabled = sections.some((name) =>
    name.endsWith("*") ? section.startsWith(name.slice(0, -1)) : name === section,
  );
  const log = (...values: unknown[]): void => {
    if (enabled) process.stderr.write(`${section.toUpperCase()} ${process.pid}: ${format(...values)}\n`);
  };
  return Object.assign(log, { enabled });
}

function styleText(styles: string | string[], text: string, { validateStream = true } = {}): string {
  if (typeof text !== "string") throw invalidType("text", "of type string", text);
  const codes = [styles]
    .flat()
    .filter((style) => style !== "none")
    .map((style) => {
      const pair = (inspect.colors as unknown as Record<string, number[]>)[style];
      if (!pair) throw invalidValue("format", style, "must be one of util.inspect.colors");
      return pair;
    });
  // There is no terminal.
  if (validateStream && (process.env.FORCE_COLOR ?? "0") === "0") return text;
  return codes.reduceRight((inner, [open, close]) => `\x1b[${open}m${inner}\x1b[${close}m`, text);
}

function parseEnv(text: string): Record<string, string> {
  const entry = /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\r\n]*))/gm;
  const pairs = Array.from(text.matchAll(entry), ([, name, double, single, back, bare]) => [
    name,
    double?.replaceAll("\\n", "\n") ?? single ?? back ?? bare.trim(),
  ]);
  return Object.fromEntries(pairs);
}

function parsed(config: object): { values: Values; tokens?: Values[] } {
  try {
    return require("@pkgjs/parseargs").parseArgs(config);
  } catch (error) {
    throw Object.setPrototypeOf(error, TypeError.prototype);
  }
}

/** The package is Node's own parser, from before `allowNegative`. */
function parseArgs(config: Parsing = {}): unknown {
  if (!config.allowNegative) return parsed(config);
  const flags = Object.entries(config.options ?? {}).filter(([, { type }]) => type === "boolean");
  const negatives = Object.fromEntries(flags.map(([name]) => [`no-${name}`, { type: "boolean" }]));
  const { tokens = [], ...result } = parsed({ ...config, options: { ...negatives, ...config.options }, tokens: true });
  const values: Values = Object.create(null);
  for (const { kind, name } of tokens as { kind: string; name: string }[]) {
    if (Object.hasOwn(negatives, name)) values[name.slice(3)] = false;
    else if (kind === "option") values[name] = result.values[name];
  }
  for (const [name, value] of Object.entries(result.values))
    if (!Object.hasOwn(negatives, name)) values[name] ??= value;
  return { ...result, values, ...(config.tokens && { tokens }) };
}

/** Deprecated, and still in Node 22, where old packages use them. */
const legacy: Record<string, (value: unknown) => boolean> = {
  ...Object.fromEntries(
    ["Boolean", "Number", "String", "Symbol", "Undefined", "Function"].map((kind) => [
      `is${kind}`,
      (value) => kind.toLowerCase() === typeof value,
    ]),
  ),
  isArray: Array.isArray,
  isBuffer: (value) => Buffer.isBuffer(value),
  isDate: types.isDate,
  isRegExp: types.isRegExp,
  isError: (value) => value instanceof Error,
  isNull: (value) => value === null,
  isNullOrUndefined: (value) => value === null || value === undefined,
  isObject: (value) => typeof value === "object" && value !== null,
  isPrimitive: (value) => Object(value) !== value,
};

export const util: object = {
  ...legacy,
  ...lacking("util", "MIMEType MIMEParams getCallSites getSystemErrorMap getSystemErrorName diff"),
  ...{ format, formatWithOptions, inspect, stripVTControlCharacters, TextDecoder, TextEncoder, types },
  ...{ callbackify, inherits, deprecate, debuglog, debug: debuglog, styleText, parseEnv, parseArgs },
  promisify: Object.assign(promisify, { custom }),
  _extend: Object.assign,
  isDeepStrictEqual: (a: unknown, b: unknown) => isDeepEqual(a, b, "strict"),
  toUSVString: (text: unknown) => `${text}`.toWellFormed(),
  aborted: (signal: AbortSignal) =>
    new Promise((resolve) => (signal.aborted ? resolve(undefined) : signal.addEventListener("abort", resolve))),
};
