// Checks of what the host passes in, for values that never reach the runtime.
import { failure } from "../platform/failure";

export function expect(holds: boolean, name: string, what: string): void {
  if (!holds) throw failure("invalid_arguments", `${name} must be ${what}.`, "Correct that value.");
}

export function isObject(value: unknown): boolean {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
