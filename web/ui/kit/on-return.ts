import { useEffect } from "preact/hooks";

/** Calls `look` at first, and when the user comes back: no event tells what another program or tab has changed. */
export function useOnReturn(look: () => unknown, subject: unknown): void {
  useEffect(() => {
    look();
    addEventListener("focus", look);
    return () => removeEventListener("focus", look);
  }, [subject]);
}
