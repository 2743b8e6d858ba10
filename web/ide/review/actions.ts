import { t } from "../../ui/i18n/language";
import { extent } from "../../ui/review/views/changes";
import type { Command } from "../shell/commands";
import { confirm } from "../shell/confirm";
import type { Workspace } from "../workspace";
import { type Place, subjectOf } from "./reviewing";

/** What a key does in the diff. The palette offers the same. */
interface Action {
  /** A capital stands for Shift with that letter. */
  key: string;
  title(): string;
  /** Only moving about may repeat while the key is held. */
  repeats?: boolean;
  run(workspace: Workspace, place: Place): unknown;
}

const ACTIONS: Action[] = [
  { key: "j", title: () => t("Review: next hunk"), repeats: true, run: ({ reviewing }) => reviewing.stepHunk(1) },
  { key: "k", title: () => t("Review: previous hunk"), repeats: true, run: ({ reviewing }) => reviewing.stepHunk(-1) },
  { key: "n", title: () => t("Review: next file"), repeats: true, run: ({ reviewing }) => reviewing.stepFile(1) },
  { key: "p", title: () => t("Review: previous file"), repeats: true, run: ({ reviewing }) => reviewing.stepFile(-1) },
  {
    key: "a",
    title: () => t("Review: accept hunk"),
    run: ({ store }, at) => store.review.accept(subjectOf(at.change, at.hunk)),
  },
  {
    key: "r",
    title: () => t("Review: reject hunk"),
    run: ({ store }, at) => store.review.reject(subjectOf(at.change, at.hunk)),
  },
  {
    key: "A",
    title: () => t("Review: accept file"),
    run: ({ store }, at) => store.review.accept(subjectOf(at.change)),
  },
  {
    key: "R",
    title: () => t("Review: reject file"),
    run: ({ store }, at) => store.review.reject(subjectOf(at.change)),
  },
  {
    key: "c",
    title: () => t("Review: reject hunk with a comment"),
    run: ({ store }, at) => {
      store.review.commenting.value = subjectOf(at.change, at.hunk);
    },
  },
  {
    key: "C",
    title: () => t("Review: reject file with a comment"),
    run: ({ store }, at) => {
      store.review.commenting.value = subjectOf(at.change);
    },
  },
  {
    key: "v",
    title: () => t("Review: side by side or inline"),
    run: ({ reviewing: { inline } }) => {
      inline.value = !inline.value;
    },
  },
  {
    key: "e",
    title: () => t("Review: show or fold unchanged lines"),
    run: ({ reviewing: { unfolded } }) => {
      unfolded.value = !unfolded.value;
    },
  },
];

/** `place` is the one that was drawn, so that a key decides only what the person saw. */
export function press(event: KeyboardEvent, workspace: Workspace, place: Place): void {
  if (!event.isTrusted || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if ((event.target as Element).closest("textarea, input")) return;
  // Caps Lock must not turn a verdict on a hunk into one on its file.
  const key = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  const action = ACTIONS.find((action) => action.key === key);
  if (!action) return;
  event.preventDefault();
  if (action.repeats || !event.repeat) action.run(workspace, place);
}

/** A rejection cannot be undone, so that of everything is asked about first. */
export async function rejectAll({ ide, store: { review } }: Workspace): Promise<void> {
  const changes = review.changes.value;
  const message = t("The staged changes to {what} are dropped. This cannot be undone.", { what: extent(changes) });
  if (changes.length > 0 && (await confirm(ide, t("Reject all changes?"), message, t("Reject all"))))
    await review.reject({ name: t("all"), changes });
}

async function acceptAll({ ide, store: { review } }: Workspace): Promise<void> {
  const changes = review.changes.value;
  const message = t("The staged changes to {what} are written. You can undo this.", { what: extent(changes) });
  if (changes.length > 0 && (await confirm(ide, t("Accept all changes?"), message, t("Accept all"))))
    await review.accept({ name: t("all"), changes });
}

/** A command that finds the review out of sight only shows it: nothing is decided unseen, or by a script. */
function inReview(run: Action["run"]): Command["run"] {
  return (workspace) => {
    const place = workspace.view.value === "review" && workspace.reviewing.place.value;
    workspace.reviewing.show();
    return place && navigator.userActivation.isActive && run(workspace, place);
  };
}

export const commands: Command[] = [
  ...ACTIONS.map(({ title, run }) => ({ title, run: inReview(run) })),
  { title: () => t("Review: accept all"), run: acceptAll },
  { title: () => t("Review: reject all"), run: rejectAll },
  {
    title: () => t("Review: undo the last accept"),
    run: ({ store: { review }, reviewing }) => {
      const last = review.history.value.find(({ undone, undoes, action }) => !undone && !undoes && !action);
      reviewing.show();
      return last && navigator.userActivation.isActive && review.undo(last);
    },
  },
];
