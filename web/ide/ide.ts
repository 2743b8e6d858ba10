import type { Create } from "../panel/state/session";
import { Updates } from "./offline/updates";
import { Settings } from "./settings/settings";
import { Commands } from "./shell/commands";
import { Dialogs } from "./shell/dialogs";
import { Jobs } from "./shell/jobs";
import { Workspaces } from "./shell/workspaces";

/** What all workspaces of the window share. */
export class Ide {
  /** A URL in the folder of this version's files. */
  readonly base: string;
  readonly create: Create;
  readonly commands: Commands = new Commands();
  readonly dialogs: Dialogs = new Dialogs();
  readonly jobs: Jobs = new Jobs();
  readonly updates: Updates = new Updates();
  readonly settings: Settings;
  readonly workspaces: Workspaces;

  constructor(base: string, create: Create) {
    this.base = base;
    this.create = create;
    this.settings = new Settings();
    this.workspaces = new Workspaces(this);
  }
}
