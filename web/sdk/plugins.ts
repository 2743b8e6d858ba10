import type { Plugins } from "../modules/plugins/plugins";
import { load } from "../platform/load";
import type { Handlers } from "./port";

/** Loads the code for plugins when the first one is run. */
export function pluginHandler(base: string, closed: AbortSignal): Handlers["plugin"] {
  let plugins: Plugins | undefined;
  return async (command, signal) => {
    const module = await load<typeof import("../modules/plugins/plugins")>(base, "plugins.js");
    plugins ??= new module.Plugins(base, closed);
    return plugins.run(command, signal);
  };
}
