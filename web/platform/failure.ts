/** What a method rejects with. */
export interface TabkeelError extends Error {
  code: string;
  /** What to do next. */
  hint: string;
}

export const reopenHint: string = "Create the agent again. The conversation and staged changes are kept.";

/** The hint is also in the message, since a console shows only that. */
export function failure(code: string, cause: string, hint: string): TabkeelError {
  return Object.assign(new Error(`${cause} ${hint}`.trim()), { name: "TabkeelError", code, hint });
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
