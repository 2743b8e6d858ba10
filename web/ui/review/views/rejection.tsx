import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../i18n/language";
import { trusted } from "../../kit/trusted";
import type { Review, Subject } from "../review";

/** Asks why something is rejected. */
export function Rejection({ review, subject }: { review: Review; subject: Subject }): JSX.Element {
  const comment = review.comment.value;
  const busy = review.busy.value;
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
    if (event.isTrusted && !event.repeat) void review.rejectWithComment(event.ctrlKey || event.metaKey);
  };
  const [before, after] = t("Why do you reject {name}?").split("{name}");
  return (
    <div class="rejection">
      <label for="rejection">
        {before}
        <strong>{subject.name}</strong>
        {after}
      </label>
      <textarea
        id="rejection"
        ref={box}
        rows={2}
        placeholder={t("Tell the agent what to do instead")}
        value={comment}
        onInput={(event) => {
          review.comment.value = event.currentTarget.value;
        }}
        onKeyDown={onKeyDown}
      />
      <div class="actions">
        <button type="button" class="button" onClick={cancel}>
          {t("Cancel")}
        </button>
        <button
          type="button"
          class="button"
          title={t("Ctrl+Enter or ⌘Enter")}
          aria-disabled={busy}
          onClick={trusted(() => review.rejectWithComment(true))}
        >
          {t("Reject and send now")}
        </button>
        <button
          type="button"
          class="button primary"
          aria-disabled={busy}
          onClick={trusted(() => review.rejectWithComment())}
        >
          {t("Reject")}
        </button>
      </div>
    </div>
  );
}
