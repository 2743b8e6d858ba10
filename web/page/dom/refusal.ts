/** Why a request was not carried out, as a tool's error. */
export class Refusal extends Error {
  constructor(
    readonly code: "conflict" | "denied" | "invalid_arguments" | "failed" | "needs_approval",
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}
