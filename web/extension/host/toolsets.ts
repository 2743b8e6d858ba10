/** Those of every agent of the extension. */
export const TOOLSETS: string[] = ["files", "history", "agent", "web", "page", "code"];
