import type { ComponentChildren, JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import { Icon } from "../../ui/kit/icon";
import type { State } from "./marks";
import type { Row } from "./rows";
import type { Slot } from "./virtual-tree";

const LETTERS: Record<State, string> = {
  added: "A",
  untracked: "U",
  modified: "M",
  deleted: "D",
  moved: "R",
  conflict: "!",
};

function inWords(state: State): string {
  return {
    added: t("added"),
    untracked: t("untracked"),
    modified: t("modified"),
    deleted: t("deleted"),
    moved: t("moved"),
    conflict: t("in conflict"),
  }[state];
}

interface Props {
  row: Row;
  slot: Slot;
  staged?: State;
  git?: State;
  /** What is dragged would land in this row's folder. */
  receiving: boolean;
  onClick(): void;
  /** A field to draw in place of the name. */
  children?: ComponentChildren;
}

export function TreeRow({ row, slot, staged, git, receiving, onClick, children }: Props): JSX.Element {
  const name = visible(row.name);
  const notes = [
    staged && t("Staged: {state}", { state: inWords(staged) }),
    git && t("Git: {state}", { state: inWords(git) }),
    row.ignored && t("Ignored"),
  ].filter(Boolean);
  const mark = (state: State, source: string): JSX.Element => (
    <span class={`ide-tree-mark ide-tree-mark-${source}`} data-state={state} aria-hidden="true">
      {row.folder ? <i /> : LETTERS[state]}
    </span>
  );
  return (
    // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the tree has the focus and the keys
    <div
      {...slot}
      style={{ ...slot.style, "--depth": row.depth }}
      class="ide-tree-row"
      role="treeitem"
      aria-label={name || undefined}
      aria-description={notes.join(", ") || undefined}
      aria-level={row.depth + 1}
      aria-posinset={row.position}
      aria-setsize={row.siblings}
      aria-expanded={row.folder ? row.expanded : undefined}
      title={children ? undefined : [visible(row.path), ...notes].join("\n")}
      data-path={row.path}
      data-state={staged ?? git}
      data-dimmed={row.ignored || undefined}
      data-gone={row.gone}
      data-receiving={receiving || undefined}
      draggable={!children && !row.gone}
      onClick={children ? undefined : onClick}
    >
      <span class="ide-tree-icon">
        <Icon name={row.folder ? "chevron" : "file"} />
      </span>
      {children || <span class="ide-tree-name clipped">{name}</span>}
      {!children && staged && mark(staged, "staged")}
      {!children && git && mark(git, "git")}
    </div>
  );
}
