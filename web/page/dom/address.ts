/** A query or a fragment can hold a token, or the password of a form that was sent by GET. A route is kept. */
export function withoutSecrets({ origin, pathname, hash }: URL | Location): string {
  return origin + pathname + (/^#!?\/[^?&=]*/.exec(hash)?.[0] ?? "");
}
