import { requireBuild } from "./build";
import { failure, messageOf } from "./failure";

export const servingHint: string =
  "Serve all of Tabkeel's files from one folder, with CORS headers if it is on another origin, and allow that origin in the page's CSP.";

/** Imports one of the modules that lie beside the loader. */
export async function load<Module>(base: string, name: string): Promise<Module> {
  const url = new URL(name, base).href;
  const module = await import(/* @vite-ignore */ /* webpackIgnore: true */ url).catch((thrown: unknown) => {
    throw failure("unavailable", `Tabkeel could not load ${url} (${messageOf(thrown)}).`, servingHint);
  });
  requireBuild(name, module.tabkeelBuild);
  return module;
}
