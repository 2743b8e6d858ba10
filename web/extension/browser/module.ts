// browser.js: all that another extension needs beside content.js and main-world.js.
export { extensionBrowser } from "./client";
export { startBrowser } from "./service";
export * as sites from "./sites";
