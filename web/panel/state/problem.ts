/** A failure as the user reads it: what failed, the cause, and what to do. */
export interface Problem {
  title: string;
  message: string;
  hint?: string;
  /** Buttons that may mend it. */
  actions?: Action[];
}

export interface Action {
  label: string;
  run(): unknown;
}

/** Describes a rejection. The API's errors carry a hint of their own. */
export function problemFrom(title: string, error: unknown): Problem {
  const { message, hint } = Object(error) as { message?: string; hint?: string };
  const cause = message ?? String(error);
  return { title, message: cause, hint: hint && !cause.includes(hint) ? hint : undefined };
}

/** Makes an error with the same shape as the API's. */
export function failure(message: string, hint: string): Error {
  return Object.assign(new Error(message), { hint });
}
