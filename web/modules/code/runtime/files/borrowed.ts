// memfs and unenv are written for Node, and the build points their imports of Node's modules here.

let source: (name: string) => unknown;

/** Comes before memfs is evaluated. */
export function lendModules(builtin: (name: string) => unknown): void {
  source = builtin;
}

export function borrow(name: string): unknown {
  return source(name);
}
