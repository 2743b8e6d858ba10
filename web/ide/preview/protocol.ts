// What passes between the IDE and the previewed page. The page can forge all that it sends.

export type Level = "log" | "warn" | "error";

/** Sent once, with two ports: the page's, and the fence's. */
export interface Opening {
  html: string;
  /** localStorage, as JSON. */
  storage: string;
  /** The user lets the page run where the browser cannot cut it off from the network. */
  unsealed: boolean;
}

/** "unsealed" says that the page was not run, since it could have reached the network. */
export type FromFence = "ready" | "left" | "unsealed";

/** All that the page can ask of the IDE. */
export interface Host {
  console(level: Level, text: string, stack: string): void;
  storage(json: string): void;
  link(address: string): Promise<void>;
  /** Gives a data URL. */
  file(address: string): Promise<string | undefined>;
}

export const maxText: number = 2000;
