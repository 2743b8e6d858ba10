/** Runs in the place of a function. `original` calls that, with other arguments if it is given any. */
export type StandIn = (original: (args?: unknown[]) => unknown, args: unknown[], self: unknown) => unknown;

/** Stands in for one of the page's functions until `ended`. A script that has kept the stand-in then gets the original's work. */
export function standIn(owner: object, name: string, ended: AbortSignal, run: StandIn): void {
  const original = Reflect.get(owner, name);
  if (typeof original !== "function") return;
  const proxy = new Proxy(original, {
    apply(target, self, args) {
      const call = (given: unknown[] = args): unknown => Reflect.apply(target, self, given);
      return ended.aborted ? call() : run(call, args, self);
    },
  });
  Reflect.set(owner, name, proxy);
  ended.addEventListener("abort", () => Reflect.get(owner, name) === proxy && Reflect.set(owner, name, original));
}
