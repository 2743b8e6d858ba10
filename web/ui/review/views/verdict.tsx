import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../i18n/language";
import { Icon } from "../../kit/icon";
import { trusted } from "../../kit/trusted";
import type { Review, Subject } from "../review";

interface VerdictProps {
  review: Review;
  subject: Subject;
}

export function CommentButton({ review, subject }: VerdictProps): JSX.Element {
  return (
    <button
      type="button"
      class="button quiet square"
      data-verdict="comment"
      aria-label={t("Reject {name} with a comment", { name: subject.name })}
      title={t("Reject with a comment")}
      onClick={() => {
        review.commenting.value = subject;
      }}
    >
      <Icon name="comment" />
    </button>
  );
}

/** The buttons of one file or one hunk. */
export function Verdict({ review, subject }: VerdictProps): JSX.Element {
  const busy = review.busy.value;
  return (
    <>
      <CommentButton review={review} subject={subject} />
      <button
        type="button"
        class="button quiet square"
        data-verdict="reject"
        aria-label={t("Reject {name}", { name: subject.name })}
        title={t("Reject")}
        aria-disabled={busy}
        onClick={trusted(() => review.reject(subject))}
      >
        <Icon name="close" />
      </button>
      <button
        type="button"
        class="button quiet square accept"
        data-verdict="accept"
        aria-label={t("Accept {name}", { name: subject.name })}
        title={t("Accept")}
        aria-disabled={busy}
        onClick={trusted(() => review.accept(subject))}
      >
        <Icon name="check" />
      </button>
    </>
  );
}

/** The buttons in the list that do what `button` does, from top to bottom. */
function column(list: Element, button: HTMLElement): HTMLElement[] {
  return [...list.querySelectorAll<HTMLElement>(`[data-verdict="${button.dataset.verdict}"]`)];
}

/** Up and Down move to the same button of the file or hunk above or below, Left and Right along the row. */
export function moveAmongVerdicts(event: KeyboardEvent): void {
  const button = event.target as HTMLElement;
  const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
  if (!step || !button.dataset.verdict || event.altKey || event.metaKey) return;
  event.preventDefault();
  const buttons = /Up|Down/.test(event.key)
    ? column(event.currentTarget as Element, button)
    : [...(button.parentElement?.querySelectorAll<HTMLElement>("[data-verdict]") ?? [])];
  buttons[buttons.indexOf(button) + step]?.focus();
}

/** Returns the list's click handler. When a verdict takes its own button away, the next one gets the focus. */
export function useNextVerdict(deciding: boolean): (event: MouseEvent) => void {
  const pressed = useRef<{ list: Element; button: HTMLElement; at: number } | undefined>(undefined);
  useLayoutEffect(() => {
    if (!pressed.current) return;
    const { list, button, at } = pressed.current;
    if (!button.isConnected || !deciding) pressed.current = undefined;
    if (button.isConnected || document.activeElement !== document.body) return;
    const buttons = column(list, button);
    (buttons[at] ?? buttons.at(-1))?.focus();
  });
  return (event) => {
    const list = event.currentTarget as Element;
    const button = (event.target as Element).closest<HTMLElement>("[data-verdict]");
    // A click from the keyboard has no count. The focus scrolls, which someone with a mouse does not expect.
    if (button && event.detail === 0) pressed.current = { list, button, at: column(list, button).indexOf(button) };
  };
}
