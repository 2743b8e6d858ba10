// What the sandbox cannot do fails by name and is remembered, since a `catch` or a `toThrow` may swallow the error.

export const limitCode: string = "ERR_SANDBOX_LIMIT";

export const noPrograms: string = "It cannot start programs: import the code, or use the build, test and git tools.";
export const noNetwork: string = "It has no network: save what you need as a file first.";
const otherWay: string = "Use standard JavaScript or a package from node_modules.";

export interface Limits {
  /** Makes the error for something that the sandbox lacks, and remembers it. */
  met(what: string, wayOut?: string): Error;
  /** The first such error since the last call, caught or not. */
  take(): Error | undefined;
}

let first: Error | undefined;

export const limits: Limits = {
  met(what, wayOut = otherWay) {
    const error = Object.assign(new Error(`The sandbox lacks ${what}. ${wayOut}`), { code: limitCode });
    first ??= error;
    return error;
  },
  take() {
    const error = first;
    first = undefined;
    return error;
  },
};

/** A function or class for each of the names, which can be imported, extended and spied on, but not called. */
export function lacking(owner: string, names: string, wayOut?: string): Record<string, () => never> {
  const entries = names.split(/\s+/).map((name) => {
    function missing(): never {
      throw limits.met(`${owner}.${name}`, wayOut);
    }
    return [name, Object.defineProperty(missing, "name", { value: name })];
  });
  return Object.fromEntries(entries);
}
