// Errors with the codes that Node gives them, since programs and tests tell errors apart by `code`.
import { inspect } from "node-inspect-extracted";

export type Callable = (...values: unknown[]) => unknown;

export function coded(Kind: new (message: string) => Error, code: string, message: string): Error {
  return Object.assign(new Kind(message), { code });
}

/** `expected` follows "must be": "of type string". */
export function invalidType(name: string, expected: string, value: unknown): Error {
  return coded(
    TypeError,
    "ERR_INVALID_ARG_TYPE",
    `The "${name}" argument must be ${expected}. Received ${kindOf(value)}`,
  );
}

export function invalidValue(name: string, value: unknown, reason: string = "is invalid"): Error {
  return coded(TypeError, "ERR_INVALID_ARG_VALUE", `The argument '${name}' ${reason}. Received ${inspect(value)}`);
}

export function outOfRange(name: string, range: string, value: unknown): Error {
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${inspect(value)}`;
  return coded(RangeError, "ERR_OUT_OF_RANGE", message);
}

export function aborted(signal: AbortSignal): Error {
  const error = new Error("The operation was aborted", { cause: signal.reason });
  return Object.assign(error, { name: "AbortError", code: "ABORT_ERR" });
}

export function checkFunction(name: string, value: unknown): asserts value is Callable {
  if (typeof value !== "function") throw invalidType(name, "of type function", value);
}

export function checkInteger(name: string, value: unknown, least: number, most: number = 2 ** 31 - 1): void {
  if (typeof value !== "number") throw invalidType(name, "of type number", value);
  if (!Number.isInteger(value)) throw outOfRange(name, "an integer", value);
  if (value < least || value > most) throw outOfRange(name, `>= ${least} && <= ${most}`, value);
}

export function kindOf(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value !== "object") return `type ${typeof value} (${inspect(value, { maxStringLength: 25 })})`;
  return value.constructor?.name ? `an instance of ${value.constructor.name}` : inspect(value, { depth: -1 });
}
