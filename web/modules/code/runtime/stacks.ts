// Firefox's stacks lack the error's message and write a frame as "name@place". Node's `inspect`, the reports and
// packages made for Node all expect V8's form.

function inV8Form(error: object, stack: string): string {
  const frames = stack
    .split("\n")
    .filter(Boolean)
    .map((frame) => frame.replace(/^([^@]*)@(.*)/, (_, name, place) => (name ? `${name} (${place})` : place)));
  return [Error.prototype.toString.call(error), ...frames].join("\n    at ");
}

/** Does nothing in V8, where each error has a stack of its own and the prototype has none. */
export function adoptV8Stacks(): void {
  if (!Object.hasOwn(Error.prototype, "stack")) return;
  for (const { prototype } of [Error, DOMException]) {
    const native = Object.getOwnPropertyDescriptor(prototype, "stack")?.get;
    if (!native) continue;
    Object.defineProperty(prototype, "stack", {
      get(this: Error): string {
        return inV8Form(this, native.call(this));
      },
    });
  }
  type Capture = (target: { stack: string }, above?: unknown) => void;
  const capture = (Error as { captureStackTrace?: Capture }).captureStackTrace;
  if (!capture) return;
  const captureStackTrace: Capture = (target, above) => {
    capture(target, above ?? captureStackTrace);
    target.stack = inV8Form(target, target.stack);
  };
  Object.assign(Error, { captureStackTrace });
}
