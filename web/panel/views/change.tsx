import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Change } from "../../sdk/types.gen";
import type { Review } from "../state/review";
import { trusted } from "../trusted";
import { visible } from "../words";
import { Diff } from "./diff";
import { Icon } from "./icon";

const KINDS: Record<string, string> = { create: "new", delete: "deleted", move: "moved" };

/** The lines added and removed. */
export function Tally({ changes }: { changes: Change[] }): JSX.Element {
  const { added, removed } = useMemo(() => {
    const tally = { added: 0, removed: 0 };
    for (const { lines } of changes.flatMap(({ hunks }) => hunks ?? [])) {
      for (const line of lines) {
        if (line[0] === "+") tally.added++;
        if (line[0] === "-") tally.removed++;
      }
    }
    return tally;
  }, [changes]);
  return (
    <span class="tally">
      {added > 0 && <span class="plus">+{added}</span>} {removed > 0 && <span class="minus">−{removed}</span>}
    </span>
  );
}

interface ChangeProps {
  change: Change;
  review: Review;
  busy: boolean;
  startsOpen: boolean;
}

export function ChangeCard({ change, review, busy, startsOpen }: ChangeProps): JSX.Element {
  const [open, setOpen] = useState(startsOpen);
  const { path, kind, from, folder, binary, note, conflict } = change;
  const hunks = change.hunks ?? [];
  const flags = change.flags ?? [];
  const name = visible(path);
  const cut = name.lastIndexOf("/") + 1;
  const alone = useMemo(() => [change], [change]);
  const diff = useMemo(() => <Diff path={name} hunks={hunks} />, [change]);
  return (
    <li class="change">
      <div class="change-head">
        <button type="button" class="change-toggle" aria-expanded={open} title={name} onClick={() => setOpen(!open)}>
          <Icon name="chevron" />
          <span class="change-path">
            <span class="muted">
              {name
                .slice(0, cut)
                .split(/(?<=\/)/)
                .flatMap((part, index) => [part, <wbr key={index} />])}
            </span>
            {name.slice(cut)}
            {folder && "/"}
          </span>
          {KINDS[kind] && <span class="tag">{KINDS[kind]}</span>}
          {conflict && <span class="tag danger">conflict</span>}
          <Tally changes={alone} />
        </button>
        <button
          type="button"
          class="button quiet square"
          aria-label={`Reject ${name}`}
          title="Reject"
          aria-disabled={busy}
          onClick={trusted(() => review.reject([path]))}
        >
          <Icon name="close" />
        </button>
        <button
          type="button"
          class="button quiet square accept"
          aria-label={`Accept ${name}`}
          title="Accept"
          aria-disabled={busy}
          onClick={trusted(() => review.accept([path]))}
        >
          <Icon name="check" />
        </button>
      </div>
      {conflict && (
        <p class="change-mark danger">
          <Icon name="alert" />
          This file changed since the agent's edit, so it will not be overwritten.
        </p>
      )}
      {flags.map((flag) => (
        <p key={flag} class="change-mark warning">
          <Icon name="alert" />
          {visible(flag)}
        </p>
      ))}
      {from && <p class="change-mark muted">Moved from {visible(from)}</p>}
      {note && <p class="change-mark muted">{visible(note)}</p>}
      {open && hunks.length > 0 && diff}
      {open && hunks.length === 0 && !from && !note && (
        <p class="change-mark muted">
          {folder ? "An empty folder." : binary ? "Not text, so there is no diff to show." : "No lines differ."}
        </p>
      )}
    </li>
  );
}
