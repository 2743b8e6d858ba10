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

/** A failure as plain data, with the hint apart. A cloned Error would keep only its message. */
export interface Problem {
  code: string;
  message: string;
  hint: string;
}

export function problemOf(thrown: unknown): Problem {
  const { code, hint = "" } = Object(thrown) as Partial<TabkeelError>;
  return {
    code: typeof code === "string" ? code : "failed",
    message: messageOf(thrown).replace(hint, "").trim(),
    hint,
  };
}

/** How some work ended, in a form that can be posted. */
export type Outcome<Result> = { result: Result; error?: undefined } | { error: Problem };

export function outcomeOf<Result>(work: () => Result | Promise<Result>): Promise<Outcome<Result>> {
  return Promise.try(work).then(
    (result) => ({ result }),
    (thrown: unknown) => ({ error: problemOf(thrown) }),
  );
}

export function resultOf<Result>(outcome: Outcome<Result>): Result {
  if (outcome.error) throw failure(outcome.error.code, outcome.error.message, outcome.error.hint);
  return outcome.result;
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
