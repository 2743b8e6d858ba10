import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useCell } from "../state/cell";
import type { Review, Subject } from "../state/review";
import { trusted } from "../trusted";

/** Asks why something is rejected. */
export function Rejection({ review, subject }: { review: Review; subject: Subject }): JSX.Element {
  const comment = useCell(review.comment);
  const busy = useCell(review.busy);
  const box = useRef<HTMLTextAreaElement>(null);
  const opener = useRef<Element | null>(null);
  useLayoutEffect(() => {
    opener.current = (box.current?.getRootNode() as ShadowRoot | undefined)?.activeElement ?? null;
    box.current?.focus();
  }, [subject]);
  useLayoutEffect(() => {
    const field = box.current;
    return () => {
      if (field?.matches(":focus")) (opener.current as HTMLElement | null)?.focus();
    };
  }, []);
  const cancel = (): void => {
    (opener.current as HTMLElement | null)?.focus();
    review.commenting.value = undefined;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // Safari ends a composition before its Enter, which only the key code 229 gives away.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Escape") {
      event.preventDefault();
      cancel();
    }
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    if (event.isTrusted && !event.repeat) void review.rejectWithComment();
  };
  return (
    <div class="rejection">
      <label for="rejection">
        Why do you reject <strong>{subject.name}</strong>?
      </label>
      <textarea
        id="rejection"
        ref={box}
        rows={2}
        placeholder="Tell the agent what to do instead"
        value={comment}
        onInput={(event) => {
          review.comment.value = event.currentTarget.value;
        }}
        onKeyDown={onKeyDown}
      />
      <div class="actions">
        <button type="button" class="button" onClick={cancel}>
          Cancel
        </button>
        <button
          type="button"
          class="button primary"
          aria-disabled={busy}
          onClick={trusted(() => review.rejectWithComment())}
        >
          Reject
        </button>
      </div>
    </div>
  );
}
