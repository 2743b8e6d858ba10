// node:url. The package is Node's own code, but it prints a warning at the first `parse`, which Node 22 does not.
import legacy from "unenv/node/url";

const { warn } = console;
console.warn = () => {};
(legacy as typeof import("node:url")).parse("");
console.warn = warn;

export const url: object = legacy;
