// What is not supported fails by name, so that it can never look like a pass.

let met: Error | undefined;

/** Remembers that the code met something lacking, since a `catch` or a `toThrow` may swallow the error. */
export function noted(error: Error): Error {
  met ??= error;
  return error;
}

/** The first such error since the last call. */
export function takeNoted(): Error | undefined {
  const error = met;
  met = undefined;
  return error;
}

export function lacks(name: string): Error {
  return noted(new Error(`${name} is not supported by this test runner.`));
}

/** Adds members that throw when they are used. Importing one is harmless. */
export function without<T extends object>(api: T, prefix: string, names: string): T {
  for (const name of names.split(" ")) Object.assign(api, { [name]: refusal(prefix + name) });
  return api;
}

function refusal(name: string): unknown {
  const refuse = (): never => {
    throw lacks(name);
  };
  return new Proxy(refuse, {
    get: (target, key) =>
      typeof key === "symbol" || key in target ? Reflect.get(target, key) : refusal(`${name}.${key}`),
  });
}

export function checkOptions(options: object, known: string): void {
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined && !known.split(" ").includes(name)) throw lacks(`The option "${name}"`);
  }
}
