// Gives stack traces V8's form, with places in the sources. Node's `inspect`, inline snapshots and packages made for
// Node all read them.
import { evaluatedPlace, sourceOf } from "./origins";

type Site = NodeJS.CallSite;
type Prepare = (error: Error, sites: Site[]) => unknown;

export function adoptV8Stacks(): void {
  // In V8 each error has a stack of its own, and the prototype has none.
  if (Object.hasOwn(Error.prototype, "stack")) rewriteFirefoxStacks();
  else prepareV8Stacks();
}

function inSources(frame: string): string {
  return frame.replace(evaluatedPlace, (whole, number, line, column) => {
    const source = sourceOf(Number(number), Number(line), Number(column));
    return source ? `${source.path}:${source.line}:${source.column}` : whole;
  });
}

function joined(error: object, frames: string[]): string {
  return [Error.prototype.toString.call(error), ...frames].join("\n    at ");
}

/** A program may set its own `prepareStackTrace`, and put back the one that it found. */
function prepareV8Stacks(): void {
  const wrappers = new WeakSet<Prepare>();
  const wrapped = (prepare: Prepare): Prepare => {
    const wrapper: Prepare = (error, sites) => prepare(error, sites.map(siteInSource));
    wrappers.add(wrapper);
    return wrapper;
  };
  const usual = wrapped((error, sites) => joined(error, sites.map(String)));
  let current = usual;
  Object.defineProperty(Error, "prepareStackTrace", {
    configurable: true,
    get: () => current,
    set(prepare: Prepare | undefined) {
      current = typeof prepare !== "function" ? usual : wrappers.has(prepare) ? prepare : wrapped(prepare);
    },
  });
}

function siteInSource(site: Site): Site {
  const number = /^tabkeel-module-(\d+)$/.exec(site.getScriptNameOrSourceURL?.() ?? "")?.[1];
  const source = number && sourceOf(Number(number), site.getLineNumber() ?? 1, site.getColumnNumber() ?? 1);
  if (!source) return site;
  const own: Record<string, () => unknown> = {
    getFileName: () => source.path,
    getScriptNameOrSourceURL: () => source.path,
    getLineNumber: () => source.line,
    getColumnNumber: () => source.column,
    getEvalOrigin: () => undefined,
    isEval: () => false,
    // V8 calls each function of evaluated code that has no name "eval".
    getFunctionName: () => (site.getFunctionName() === "eval" ? null : site.getFunctionName()),
    toString: () =>
      inSources(
        String(site)
          .replace(/^(async )?eval \((.*)\)$/, "$1$2")
          .replace(/\.eval \(/, ".<anonymous> ("),
      ),
  };
  // Packages copy a site by the names on its prototype.
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(site)) as (keyof Site)[];
  return Object.create(Object.fromEntries(methods.map((name) => [name, own[name] ?? site[name].bind(site)])));
}

/** Firefox's stacks lack the error's message, and write a frame as "name@place". */
function rewriteFirefoxStacks(): void {
  const inV8Form = (error: object, stack: string): string => {
    const frames = stack.split("\n").filter(Boolean);
    const turned = (_: string, name: string, place: string): string => (name ? `${name} (${place})` : place);
    return joined(
      error,
      frames.map((frame) => inSources(frame.replace(/^([^@]*)@(.*)/, turned))),
    );
  };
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
