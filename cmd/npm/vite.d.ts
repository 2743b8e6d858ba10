import type { Plugin } from "vite";

/** Serves the files that Tabkeel loads on first use, and adds them to the build. */
export default function tabkeel(): Plugin;
