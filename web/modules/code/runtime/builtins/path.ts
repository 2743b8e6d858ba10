// node:path. The package is Node's own code.
import type { PlatformPath } from "node:path";

const path: PlatformPath = require("@chainner/node-path").posix;
for (const flavour of [path, path.win32]) {
  // Its errors, which are all about types, have lost their code.
  for (const [name, member] of Object.entries(flavour).filter(([, member]) => typeof member === "function")) {
    Reflect.set(flavour, name, (...values: unknown[]) => {
      try {
        return member(...values);
      } catch (error) {
        throw Object.assign(error as Error, { code: "ERR_INVALID_ARG_TYPE" });
      }
    });
  }
  flavour.matchesGlob = (file, glob) => require("picomatch").isMatch(file, glob, { windows: flavour !== path });
}

export default path;
