// node:path. The package is Node's own code.
import type { PlatformPath } from "node:path";

const path: PlatformPath = require("@chainner/node-path").posix;
for (const flavour of [path, path.win32]) {
  flavour.matchesGlob = (file, glob) => require("picomatch").isMatch(file, glob, { windows: flavour !== path });
}

export default path;
