import { Cell } from "../../panel/state/cell";
import type { CreateOptions } from "../../sdk/agent";

/** The settings that hold in every workspace. */
export class Settings {
  /** What each agent is created with. */
  readonly options: Cell<CreateOptions> = new Cell<CreateOptions>({
    toolsets: ["files", "history", "agent", "code", "git"],
    webmcp: false,
  });
}
